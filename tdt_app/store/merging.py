"""What tells one document from another across copies of a project, and the documents of a merge that was undone."""

from collections.abc import Sequence
from typing import NamedTuple

from tdt_app.store import documents
from tdt_app.store.database import AMONG, Database, as_json


class Identity(NamedTuple):
    row: int
    id: str
    digest: int
    arrived: float


def identities(db: Database) -> list[Identity]:
    sql = "SELECT row, id, digest, arrived FROM documents WHERE +id IS NOT NULL ORDER BY row"
    return list(map(Identity._make, db.query(sql)))


def withheld(db: Database) -> list[Identity]:
    sql = "SELECT row, w.id, digest, arrived FROM withheld w JOIN documents USING (row)"
    return list(map(Identity._make, db.query(sql)))


def deleted(db: Database) -> list[tuple[int, float]]:
    """The row and time of arrival of each document that the analyst deleted."""
    return db.query("SELECT row, arrived FROM deleted JOIN documents USING (row) WHERE id_digest IS NOT NULL")


def withhold(db: Database, rows: list[int]) -> None:
    db.execute(f"INSERT INTO withheld SELECT row, id FROM documents WHERE row {AMONG}", [as_json(rows)])
    documents.retire(db, rows)


def release(db: Database, ids: dict[int, str]) -> None:
    """Put withheld documents back, under these ids."""
    db.execute_many("UPDATE documents SET id = ?2 WHERE row = ?1", ids.items())
    db.execute(f"DELETE FROM withheld WHERE row {AMONG}", [as_json(list(ids))])


def erase_withheld(db: Database, rows: list[int]) -> None:
    """Unlike a deletion, it leaves nothing that would keep the same documents out."""
    documents.erase(db, dict.fromkeys(rows, 0))
    db.execute(f"UPDATE deleted SET id_digest = NULL WHERE row {AMONG}", among := [as_json(rows)])
    for table in ("digests", "withheld"):
        db.execute(f"DELETE FROM {table} WHERE row {AMONG}", among)


def marks(db: Database, rows: Sequence[int]) -> dict[int, tuple[int, str]]:
    """Star and note, by row."""
    found = db.query(f"SELECT row, starred, note FROM documents WHERE row {AMONG}", [as_json(rows)])
    return {row: (starred, note) for row, starred, note in found}


def pause_topics(db: Database) -> None:
    """From the first document on. It is not logged, so no merge passes it on."""
    db.execute("UPDATE topics SET paused_at = 0")
