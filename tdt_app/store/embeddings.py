"""Documents' sentence embeddings, which take too long to make again. A trigger drops one when its text changes."""

from collections.abc import Iterable, Sequence

from tdt_app.store.database import AMONG, Database, as_json


def find(db: Database, model: str, size: int, rows: Sequence[int]) -> dict[int, bytes]:
    """One that is not of `size` bytes is damaged, and counts as absent."""
    sql = f"SELECT row, vector FROM embeddings WHERE model = ? AND length(vector) = ? AND row {AMONG}"
    return dict(db.query(sql, [model, size, as_json(rows)]))


def put(db: Database, model: str, vectors: Iterable[tuple[int, bytes]]) -> None:
    db.execute_many("INSERT OR REPLACE INTO embeddings VALUES (?, ?, ?)", ((row, model, v) for row, v in vectors))


def keep_only(db: Database, model: str) -> None:
    db.execute("DELETE FROM embeddings WHERE model != ?", [model])
