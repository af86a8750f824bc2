"""Each document's current decision, as the lists show it. A cache of what the filter and the verdicts say.

The file format calls the table of topic assignments `claims`.
"""

from collections.abc import Sequence

from tdt_app.store.database import AMONG, Database, as_json
from tdt_app.store.documents import Fields

Assignment = tuple[int, int, float, int]  # row, topic, probability, accepted (else unsure)
Summary = tuple[int, str, int, float]  # row, status, muted, confidence


_PRIVATE_COPY = """
CREATE TEMP TABLE claims (row, topic, probability, accepted, PRIMARY KEY (row, topic)) WITHOUT ROWID;
CREATE TEMP TABLE routed (one INTEGER PRIMARY KEY, signature, first_row);
CREATE TEMP TABLE summaries (row INTEGER PRIMARY KEY, status, muted, confidence);
CREATE TEMP VIEW documents AS SELECT {columns} FROM main.documents d LEFT JOIN summaries s ON s.row = d.row;
CREATE TEMP TRIGGER summarise INSTEAD OF UPDATE OF status ON documents BEGIN
    INSERT OR REPLACE INTO summaries VALUES (new.row, new.status, new.muted, new.confidence);
END;
"""


def keep_privately(db: Database) -> None:
    """From now on this reader has decisions of its own, at first none, in place of those in the file."""
    columns = [f"d.{name}" for name in (*Fields._fields, "read", "starred", "note")]
    columns += [f"coalesce(s.{name}, d.{name}) AS {name}" for name in ("status", "muted", "confidence")]
    db.overlay(_PRIVATE_COPY.format(columns=", ".join(columns)))


def routed(db: Database) -> tuple[str | None, int]:
    """A decider's signature, and the row from which on the stored decisions are that decider's."""
    return next(iter(db.query("SELECT signature, first_row FROM routed")), (None, 0))


def set_routed(db: Database, signature: str | None, first_row: int) -> None:
    db.execute("INSERT OR REPLACE INTO routed VALUES (1, ?, ?)", [signature, first_row])


def of_rows(db: Database, rows: Sequence[int]) -> list[Assignment]:
    return db.query(f"SELECT * FROM claims WHERE row {AMONG}", [as_json(rows)])


def insert(db: Database, assignments: Sequence[Assignment]) -> None:
    db.execute_many("INSERT INTO claims VALUES (?, ?, ?, ?)", assignments)


def update(db: Database, assignments: Sequence[Assignment], summaries: Sequence[Summary]) -> set[int]:
    """Write only what differs. Returns the rows that joined or left a topic."""
    rows = [summary[0] for summary in summaries]
    old, new = set(of_rows(db, rows)), set(assignments)
    gone, come = old - new, new - old
    db.execute_many("DELETE FROM claims WHERE row = ? AND topic = ?", [assignment[:2] for assignment in gone])
    insert(db, sorted(come))
    stored = db.query(f"SELECT row, status, muted, confidence FROM documents WHERE row {AMONG}", [as_json(rows)])
    db.execute_many(
        "UPDATE documents SET status = ?, muted = ?, confidence = ? WHERE row = ?",
        [(*rest, row) for row, *rest in sorted(set(summaries) - set(stored))],
    )
    left, joined = ({(row, topic) for row, topic, _, accepted in side if accepted} for side in (gone, come))
    return {row for row, _ in left ^ joined}
