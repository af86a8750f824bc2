"""Documents' sentence embeddings, which take too long to make again. A trigger drops one when its text changes."""

from collections.abc import Iterable, Sequence

from tdt_app.store.database import AMONG, Database, as_json


def find(db: Database, model: str, rows: Sequence[int]) -> dict[int, bytes]:
    return dict(db.query(f"SELECT row, vector FROM embeddings WHERE model = ? AND row {AMONG}", [model, as_json(rows)]))


def put(db: Database, model: str, vectors: Iterable[tuple[int, bytes]]) -> None:
    db.execute_many("INSERT OR REPLACE INTO embeddings VALUES (?, ?, ?)", ((row, model, v) for row, v in vectors))


def keep_only(db: Database, model: str) -> None:
    db.execute("DELETE FROM embeddings WHERE model != ?", [model])
