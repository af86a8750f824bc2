"""Every limit on input. docs/formats.md states them, and tests/sources/test_limits.py tries them."""

MB = 1 << 20

TEXT_BYTES = 32 * MB  # one document's text, one line, one web page
FILE_BYTES = 256 * MB  # a file that must be parsed whole; CSV, JSON Lines, mbox and archives stream
BARREN_LINES = 100_000  # in a row with no record, in JSON Lines
JSON_DEPTH = 250  # orjson writes 254 levels, and a document's fields go inside a few more
TABLE_COLUMNS = 16_384
ARCHIVE_DEPTH = 6  # a .tar.gz is two layers
ARCHIVE_MEMBERS = 1_000_000
EXPANSION_RATIO = 250
EXPANSION_FLOOR = 64 * MB  # any archive may unpack to this much
PARSER_SECONDS = 60.0
PARSER_SECONDS_PER_MB = 5.0
PARSER_MEMORY = 4096 * MB

FEED_BYTES = 32 * MB
FEED_SECONDS = 30.0
REDIRECTS = 10
