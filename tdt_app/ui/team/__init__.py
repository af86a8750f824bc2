"""Labelling with colleagues: sharing out the work, merging it, and settling disagreements."""
