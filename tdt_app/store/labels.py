"""Topics, and the verdicts and complete labels now in force. They change only through the journal."""

from collections.abc import Sequence
from typing import NamedTuple

from tdt_app.store import settings
from tdt_app.store.database import AMONG, Database, as_json
from tdt_app.store.journal import Table

TOPICS = Table("topics", ("id",))
VERDICTS = Table("verdicts", ("topic", "row"))
LABELLED = Table("labelled", ("row",))


class TopicRow(NamedTuple):
    id: int
    name: str
    keywords: str
    rules: str
    lean: float
    paused_at: int | None
    muted: int
    notify: int
    colour: int


class Verdict(NamedTuple):
    topic: int
    row: int
    relevant: int
    time: float
    origin: str
    probability: float | None
    accepted: int | None


class Labelled(NamedTuple):
    row: int
    last_topic: int
    representative: int
    time: float
    origin: str


def topics(db: Database) -> list[TopicRow]:
    return [TopicRow(*row) for row in db.query("SELECT * FROM topics ORDER BY id")]


def last_topic(db: Database) -> int:
    """The highest number ever given to a topic. Undo leaves it alone, so that no number is used twice."""
    return settings.get(db, "last_topic", 0)


def new_topic_numbers(db: Database, count: int) -> range:
    last = last_topic(db)
    settings.put(db, "last_topic", last + count)
    return range(last + 1, last + count + 1)


def verdicts(db: Database, rows: Sequence[int] | None = None) -> list[Verdict]:
    """On these rows, or on all that are not deleted. A deleted topic's verdicts stay, for undo."""
    return list(map(Verdict._make, _of_rows(db, "verdicts", rows)))


def labelled(db: Database, rows: Sequence[int] | None = None) -> list[Labelled]:
    return list(map(Labelled._make, _of_rows(db, "labelled", rows)))


def verdicts_of_topic(db: Database, topic: int) -> list[Verdict]:
    return list(map(Verdict._make, db.query("SELECT * FROM verdicts WHERE topic = ?", [topic])))


def judged_rows(db: Database) -> list[int]:
    return [row for (row,) in db.query("SELECT row FROM verdicts UNION SELECT row FROM labelled")]


def deleted_among(db: Database, rows: Sequence[int]) -> set[int]:
    return {row for (row,) in db.query(f"SELECT row FROM deleted WHERE row {AMONG}", [as_json(rows)])}


def _of_rows(db: Database, table: str, rows: Sequence[int] | None) -> list[tuple]:
    sql = f"SELECT * FROM {table} WHERE row NOT IN (SELECT row FROM deleted)"
    return db.query(sql) if rows is None else db.query(f"{sql} AND row {AMONG}", [as_json(rows)])
