"""Jobs on files: adding, filtering here or on a cluster, and writing results."""
