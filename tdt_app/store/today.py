"""What the morning's overview reads, and the alerts that are kept for it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import orjson

from tdt_app.store.database import AMONG, Database, as_json


class AlertRow(NamedTuple):
    kind: str
    subject: int
    day: str
    time: float
    documents: int
    seen: int = 0


def alerts(db: Database, since: float) -> list[AlertRow]:
    """The latest first."""
    return list(
        map(
            AlertRow._make, db.query("SELECT * FROM alerts WHERE time >= ? ORDER BY time DESC, documents DESC", [since])
        )
    )


def put_alerts(db: Database, rows: Iterable[AlertRow]) -> None:
    db.execute_many("INSERT OR REPLACE INTO alerts VALUES (?, ?, ?, ?, ?, ?)", rows)


def routed(db: Database, rows: Sequence[int]) -> tuple[list[int], list[int], list[float]]:
    """Columns with a value for each time that one of these rows is routed: the row, the topic and the probability.

    The analyst's own yes counts as certain.
    """
    probability = "iif(EXISTS (SELECT 1 FROM verdicts v WHERE v.topic = c.topic AND v.row = c.row), 1, probability)"
    columns = ", ".join(f"json_group_array({column})" for column in ("row", "topic", probability))
    (found,) = db.query(f"SELECT {columns} FROM claims c WHERE row {AMONG} AND +accepted", [as_json(rows)])
    return orjson.loads(found[0]), orjson.loads(found[1]), orjson.loads(found[2])


def story_sizes(db: Database, stories: Sequence[int]) -> list[int]:
    """In the order given."""
    size = "(SELECT count(*) FROM documents WHERE story = s.value)"
    return orjson.loads(db.value(f"SELECT json_group_array({size}) FROM json_each(?) s", [as_json(stories)]))


def arrivals_by_source(db: Database, first_row: int) -> list[tuple[str, list[float]]]:
    """From this row on, each origin with the times of its documents."""
    times = "json_group_array(min(coalesce(date, arrived), arrived))"
    found = db.query(f"SELECT source, {times} FROM documents WHERE row >= ? AND source != '' GROUP BY 1", [first_row])
    return [(source, orjson.loads(each)) for source, each in found]
