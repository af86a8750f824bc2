"""The order in which to read a collection, so as to find all of one topic soonest."""
