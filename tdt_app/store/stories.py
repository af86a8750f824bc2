"""Which story each document is in, what became of merged stories, and the analyst's edits.

`documents.story` always holds a document's story as it stands. `placements` is there so that an edit can be undone.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import orjson

from tdt_app.store import variants
from tdt_app.store.database import AMONG, Database, as_json
from tdt_app.store.documents import WHEN
from tdt_app.store.journal import Change, Table

MERGES = Table("story_merges", ("absorbed",))
MARKS = Table("story_marks", ("story",))
PLACEMENTS = Table("placements", ("row",))

# A document cannot be from after it arrived, so a date in the future does no harm.
_WHEN = f"min({WHEN}, arrived)"
_LIVE = "+id IS NOT NULL"
_DATED = "(date IS NOT NULL OR NOT backlog)"  # when undated backlog arrived says nothing of when it is from
# The outlet that the record of document `d` names, if any. Feed items name none, so they are spared the look-up.
STATED_OUTLET = (
    "CASE WHEN d.source IN (SELECT location FROM sources WHERE kind = 'feed') THEN NULL "
    "ELSE (SELECT json_extract(meta, '$.outlet') FROM texts WHERE row = d.row) END"
)


class Mark(NamedTuple):
    story: int
    name: str | None = None
    muted: bool = False


class Reports(NamedTuple):
    """Columns, a value for each document."""

    row: list[int]
    story: list[int]
    time: list[float]
    source: list[str | None]
    url: list[str | None]
    stated_outlet: list[object]
    copy_of: list[int | None]  # the first of its variants, which are no independent reports either
    backlog: list[int]
    is_dated: list[int]


def merge(db: Database, merges: Sequence[tuple[int, int]]) -> None:
    """(absorbed, surviving) pairs, in order."""
    db.execute_many("UPDATE documents SET story = ?2 WHERE story = ?1", merges)
    db.execute_many("INSERT OR REPLACE INTO story_merges VALUES (?, ?)", merges)


def resolve(db: Database, story: int) -> int:
    """The story that this one is now part of, if it was merged."""
    passed = set()
    while story not in passed:
        passed.add(story)
        survivor = db.value("SELECT survivor FROM story_merges WHERE absorbed = ?", [story])
        story = story if survivor is None else survivor
    return story


def apply_placements(db: Database, change: Change) -> None:
    """Bring `documents` in line with a change to `placements`, or with its undoing."""
    target = {row: former for row, _, former in change.removed} | {row: story for row, story, _ in change.added}
    resolved = {story: resolve(db, story) for story in set(target.values())}
    left = set(of_rows(db, list(target)))
    db.execute_many("UPDATE documents SET story = ? WHERE row = ?", ((resolved[s], row) for row, s in target.items()))
    # When a merge is redone, the documents that have joined the absorbed story since go with it.
    db.execute_many(
        "UPDATE documents SET story = ?2 WHERE story = ?1 AND ?1 != ?2", [(s, resolve(db, s)) for s in left]
    )


def follow_merges(db: Database, first_row: int) -> None:
    """For documents that were put in their stories while the analyst was merging them."""
    for (story,) in db.query("SELECT DISTINCT +story FROM documents WHERE row >= ?", [first_row]):
        sql = "UPDATE documents SET story = ? WHERE +story = ? AND row >= ?"
        db.execute(sql, [resolve(db, story), story, first_row])


def marks(db: Database) -> dict[int, Mark]:
    return {story: Mark(story, name, bool(muted)) for story, name, muted in db.query("SELECT * FROM story_marks")}


def of_every_row(db: Database, stop: int) -> list[int]:
    return _column(db, "SELECT story AS v FROM documents WHERE row < ? ORDER BY row", [stop])


def of_rows(db: Database, rows: Sequence[int]) -> list[int]:
    sql = "SELECT d.story AS v FROM json_each(?) r CROSS JOIN documents d ON d.row = r.value"
    return _column(db, sql, [as_json(rows)])


def members(db: Database, story: int) -> list[int]:
    """In order of arrival."""
    return _column(db, f"SELECT row AS v FROM documents WHERE story = ? AND {_LIVE} ORDER BY row", [story])


def unused_id(db: Database, preferred: Sequence[int]) -> int | None:
    """A row that names no story now: the first such of those preferred, or else any."""
    sql = "SELECT v FROM ({}) WHERE NOT EXISTS (SELECT 1 FROM documents WHERE story = v) LIMIT 1"
    found = db.value(sql.format("SELECT value AS v FROM json_each(?)"), [as_json(preferred)])
    return db.value(sql.format("SELECT row AS v FROM documents")) if found is None else found


def reports(db: Database, rows: Sequence[int]) -> Reports:
    return _reports(db, f"row {AMONG}", [as_json(rows)])


def reports_of(db: Database, stories: Sequence[int]) -> Reports:
    return _reports(db, f"story {AMONG}", [as_json(stories)])


def reports_since(db: Database, time: float, first_row: int) -> Reports:
    return _reports(db, f"row >= ? AND {_WHEN} >= ?", [first_row, time])


def last_read(db: Database, stories: Sequence[int]) -> dict[int, int]:
    """By story, the latest row that was opened, marked as read or seen in the story's account."""
    seen = "(read OR row IN story_readings)"
    sql = f"SELECT story, max(row) FROM documents WHERE story {AMONG} AND {seen} GROUP BY story"
    return dict(db.query(sql, [as_json(stories)]))


def add_reading(db: Database, row: int) -> None:
    db.execute("INSERT OR IGNORE INTO story_readings VALUES (?)", [row])


def routed_counts(db: Database, stories: Sequence[int]) -> list[tuple[int, str, int]]:
    """A story, a topic's name, and how many of the story's documents are routed to it, the most first."""
    tables = "documents d CROSS JOIN claims c ON c.row = d.row JOIN topics t ON t.id = c.topic"
    sql = f"SELECT story, t.name, count(*) FROM {tables} WHERE story {AMONG} AND accepted GROUP BY 1, 2 ORDER BY 3 DESC"
    return db.query(sql, [as_json(stories)])


def leads(db: Database, rows: Sequence[int], characters: int) -> list[tuple[str, str]]:
    """Title and the start of the text, in the order given."""
    text = "(SELECT substr(text, 1, ?) FROM texts WHERE row = d.row)"
    sql = f"SELECT d.title, {text} FROM json_each(?) r CROSS JOIN documents d ON d.row = r.value"
    return db.query(sql, [characters, as_json(rows)])


def times(db: Database, rows: Sequence[int]) -> tuple[list[float], list[int]]:
    """When each document is from, and whether it was backlog. Undated backlog has no place in time, and is left out."""
    where = f"row {AMONG} AND {_DATED}"
    sql = f"SELECT json_group_array({_WHEN}), json_group_array(backlog) FROM documents WHERE {where}"
    when, backlog = map(orjson.loads, db.query(sql, [as_json(rows)])[0])
    return when, backlog


def span(db: Database, first_row: int) -> tuple[float, float] | None:
    """The first and last of those times, from this row on."""
    where = f"row >= ? AND {_LIVE} AND {_DATED}"
    first, last = db.query(f"SELECT min({_WHEN}), max({_WHEN}) FROM documents WHERE {where}", [first_row])[0]
    return None if first is None else (first, last)


def latest_date(db: Database, before: float) -> float | None:
    sql = f"SELECT max({WHEN}) FROM documents WHERE {_LIVE} AND coalesce(date, arrived) < ?"
    return db.value(sql, [before])


def _reports(db: Database, where: str, parameters: Sequence[Any]) -> Reports:
    # A value for each column: fetching row by row would take the GIL from the window each time.
    derived = {"time": _WHEN, "copy_of": variants.ORIGINAL, "stated_outlet": STATED_OUTLET, "is_dated": _DATED}
    columns = ", ".join(f"json_group_array({derived.get(name, name)})" for name in Reports._fields)
    (found,) = db.query(f"SELECT {columns} FROM documents d WHERE {where} AND {_LIVE}", parameters)
    return Reports(*map(orjson.loads, found))


def _column(db: Database, sql: str, parameters: Sequence[Any]) -> list[int]:
    return orjson.loads(db.value(f"SELECT json_group_array(v) FROM ({sql})", parameters))
