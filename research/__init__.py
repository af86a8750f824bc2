"""Fitting, ablation and measurement. The application never imports this package."""
