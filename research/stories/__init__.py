"""Fitting and measuring the story detector and the cutting of bulletins."""
