"""One reader a format. Each has `read(stream, origin)`, which yields batches of records and problems."""
