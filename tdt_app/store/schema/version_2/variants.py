"""A document is folded under another only if it says the same. Those that merely resemble it are its variants."""

import sqlite3

from tdt_app.store.schema.step import Step
from tdt_app.wording import wording_digest

_SQL = """
CREATE TABLE variants (                 -- documents that share most of their terms with an earlier one
    row INTEGER PRIMARY KEY,
    original INTEGER NOT NULL,
    wording INTEGER NOT NULL            -- a digest: `copy_of` joins those that have the same
);
CREATE INDEX variants_by_original ON variants (original, wording);
"""


def _convert(db: sqlite3.Connection) -> None:
    def wording(row: int) -> int:
        found = db.execute("SELECT title, text FROM documents JOIN texts USING (row) WHERE row = ?", [row])
        return wording_digest(*found.fetchone())

    pairs = db.execute("SELECT row, copy_of FROM documents WHERE copy_of IS NOT NULL ORDER BY row").fetchall()
    firsts = {(original, wording(original)): original for original in {original for _, original in pairs}}
    for row, original in pairs:
        first = firsts.setdefault((original, own := wording(row)), row)
        db.execute("INSERT INTO variants VALUES (?, ?, ?)", [row, original, own])
        db.execute("UPDATE documents SET copy_of = nullif(?, row) WHERE row = ?", [first, row])


STEP = Step(_SQL, _convert, primary=("variants",))
