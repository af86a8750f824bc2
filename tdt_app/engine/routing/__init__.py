"""From the analyst's labels to a calibrated decision per document and topic."""
