"""Fitting the default filter's meta-model on simulated projects, and finding what each of its inputs is worth."""
