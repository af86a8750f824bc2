"""The Trends view: topics, names and searches over time, and who reports them."""
