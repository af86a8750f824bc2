"""Distilling the table of term vectors from sentence models."""
