"""From cells to records: the header, the part that each column plays, and the labels."""
