"""Labelling with colleagues, by copies of the project: sharing out, merging, and settling disagreements."""
