"""Asking the filter, choosing it, and giving it a sentence model."""
