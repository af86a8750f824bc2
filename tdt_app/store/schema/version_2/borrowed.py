"""An archive's project keeps no text of the examples that it was started from."""

from tdt_app.store.schema.step import Step

_SQL = """
CREATE TABLE borrowed (
    row INTEGER PRIMARY KEY,            -- of a document with no id and no text
    terms BLOB NOT NULL                 -- for each: its hash as a little-endian 32-bit integer, its count and flags
);
"""
STEP = Step(_SQL, primary=("borrowed",))
