"""Documents that resemble an earlier one, and among them the copies, which say the same and are folded."""

from collections.abc import Sequence

from tdt_app.store.database import AMONG, Database, as_json

ORIGINAL = "(SELECT original FROM variants WHERE row = d.row)"


def original_of(db: Database, row: int) -> int | None:
    return db.value("SELECT original FROM variants WHERE row = ?", [row])


def add(db: Database, row: int, original: int, wording: int, is_copy: bool) -> None:
    """Unless it `is_copy` of the original, a variant is folded under the first of the others with its wording."""
    first = "SELECT row FROM variants WHERE original = ? AND wording = ? LIMIT 1"
    under = original if is_copy else db.value(first, [original, wording])
    db.execute("INSERT INTO variants VALUES (?, ?, ?)", [row, original, wording])
    if under is not None:
        db.execute("UPDATE documents SET copy_of = ? WHERE row = ?", [under, row])


def reword(db: Database, row: int, wording: int) -> None:
    """The document now says something else."""
    unfold(db, [row])
    db.execute("UPDATE variants SET wording = ? WHERE row = ?", [wording, row])


def unfold(db: Database, rows: Sequence[int]) -> None:
    """Part these documents from their copies, the first of which takes the place of each."""
    among = [as_json(rows)]
    db.execute(f"UPDATE documents SET copy_of = NULL WHERE row {AMONG}", among)
    heirs = db.query(f"SELECT min(row), copy_of FROM documents WHERE copy_of {AMONG} GROUP BY copy_of", among)
    db.execute_many("UPDATE documents SET copy_of = nullif(?, row) WHERE copy_of = ?", heirs)


def remove(db: Database, rows: Sequence[int]) -> None:
    unfold(db, rows)
    among = [as_json(rows)]
    db.execute(f"DELETE FROM variants WHERE row {AMONG}", among)
    heirs = db.query(f"SELECT min(row), original FROM variants WHERE original {AMONG} GROUP BY original", among)
    db.execute_many("UPDATE variants SET original = ? WHERE original = ?", heirs)
    db.execute_many("DELETE FROM variants WHERE row = ?", [heir[:1] for heir in heirs])
