"""What files have said of documents, and what the analyst has done since that leaves no verdict behind."""

from collections.abc import Iterable, Sequence

import orjson

from tdt_app.store.database import AMONG, Database, as_json

_UNDONE = "(SELECT kind FROM actions WHERE target = a.id ORDER BY id DESC) IS 'undo'"


def of_rows(db: Database, rows: Sequence[int]) -> dict[tuple[int, int], str]:
    found = db.query(f"SELECT * FROM imported_labels WHERE row {AMONG}", [as_json(rows)])
    return {(row, file): said for row, file, said in found}


def put(db: Database, entries: Iterable[tuple[int, int, str]]) -> None:
    db.execute_many("INSERT OR REPLACE INTO imported_labels VALUES (?, ?, ?)", entries)


def withdrawals(db: Database) -> dict[int, dict[int | None, float]]:
    """By row and topic, when a verdict was last cleared. The topic None stands for a complete label."""
    times: dict[int, dict[int | None, float]] = {}
    for time, table, removed in _removals(db, "of_table IN ('verdicts', 'labelled') AND added = '[]'"):
        for entry in orjson.loads(removed):
            topic, row = entry[:2] if table == "verdicts" else (None, entry[0])
            times.setdefault(row, {})[topic] = time
    return times


def former_names(db: Database) -> dict[str, tuple[int, float]]:
    """By name, the last topic that had it, and until when."""
    found = _removals(db, "of_table = 'topics' AND removed != '[]'")
    return {name: (topic, time) for time, _, removed in found for topic, name, *_ in orjson.loads(removed)}


def _removals(db: Database, condition: str) -> list[tuple[float, str, str]]:
    sql = f"SELECT a.time, of_table, removed FROM changes JOIN actions a ON a.id = action WHERE {condition}"
    return db.query(f"{sql} AND NOT {_UNDONE} ORDER BY a.id")
