"""The examples that an archive's project was started from. They teach, but only their hashed terms are kept."""

from collections.abc import Mapping, Sequence

from tdt_app.store import documents
from tdt_app.store.database import AMONG, Database, as_json


def rows(db: Database) -> list[int]:
    return [row for (row,) in db.query("SELECT row FROM borrowed")]


def find(db: Database, among: Sequence[int]) -> dict[int, bytes]:
    sql = f"SELECT row, CAST(terms AS BLOB) FROM borrowed WHERE row {AMONG}"
    return dict(db.query(sql, [as_json(among)])) if db.value("SELECT 1 FROM borrowed LIMIT 1") else {}


def with_texts(db: Database) -> list[int]:
    """The rows that have a text but no id, and are neither an earlier text of a document nor withheld."""
    others = "SELECT former_row FROM revisions WHERE former_row IS NOT NULL UNION SELECT row FROM withheld"
    return [
        row for (row,) in db.query(f"SELECT row FROM documents WHERE id IS NULL AND digest AND row NOT IN ({others})")
    ]


def put(db: Database, terms: Mapping[int, bytes]) -> None:
    """In place of these rows' texts."""
    documents.blank(db, list(terms))
    db.execute_many("INSERT OR REPLACE INTO borrowed VALUES (?, ?)", terms.items())
