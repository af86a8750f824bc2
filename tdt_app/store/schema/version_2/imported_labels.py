"""What each file said when it was last learned from, so that an edited label can be told from an old one."""

from tdt_app.store.schema.step import Step

_SQL = """
CREATE TABLE imported_labels (
    row INTEGER NOT NULL,
    file INTEGER NOT NULL,              -- a digest; 0 for the document's own file
    said TEXT NOT NULL,                 -- JSON, like the `judged` field of an export
    PRIMARY KEY (row, file)
) WITHOUT ROWID;
"""
STEP = Step(_SQL, primary=("imported_labels",))
