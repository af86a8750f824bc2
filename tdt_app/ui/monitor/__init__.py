"""The Monitor: places on the left, documents in the middle, the reader on the right."""
