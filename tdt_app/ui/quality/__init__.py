"""How good the filter is: the Quality view, and the small live chart."""
