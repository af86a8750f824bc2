"""What could not be read."""

import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tdt_app.store.database import AMONG, Database, as_json

IMPORTED = 0  # stands for the source of a file that was read once, and is not watched


class ProblemRow(NamedTuple):
    id: int
    source: int
    item: str
    path: str
    cause: str
    message: str
    time: float


def listed(db: Database, limit: int = -1) -> list[ProblemRow]:
    return list(map(ProblemRow._make, db.query("SELECT * FROM problems ORDER BY id DESC LIMIT ?", [limit])))


def counts(db: Database) -> dict[int, int]:
    return dict(db.query("SELECT source, count(*) FROM problems GROUP BY source"))


def items(db: Database, source: int) -> set[str]:
    return {item for (item,) in db.query("SELECT DISTINCT item FROM problems WHERE source = ?", [source])}


def put(db: Database, source: int, problems: Iterable[Sequence[str]]) -> None:
    """Each is the item to retry, the path to show, the cause and the message."""
    sql = "INSERT OR IGNORE INTO problems VALUES (NULL, ?, ?, ?, ?, ?, ?)"
    db.execute_many(sql, ((source, *problem, time.time()) for problem in problems))


def clear(db: Database, source: int, of_items: Iterable[str]) -> None:
    db.execute(f"DELETE FROM problems WHERE source = ? AND item {AMONG}", [source, as_json(list(of_items))])


def clear_imported(db: Database, root: str) -> None:
    """Forget the problems of a file, or of all inside a folder, that is being read again."""
    inside = "substr(path, 1, length(?2)) = ?2 AND substr(path, length(?2) + 1, 1) IN ('', '/', '\\', '!')"
    db.execute(f"DELETE FROM problems WHERE source = ?1 AND {inside}", [IMPORTED, root])


def remove(db: Database, ids: Iterable[int]) -> None:
    db.execute(f"DELETE FROM problems WHERE id {AMONG}", [as_json(list(ids))])
