"""Each document's current decision, as the lists show it. A cache of what the filter and the verdicts say."""

from collections.abc import Sequence

from tdt_app.store.database import AMONG, Database, as_json

Claim = tuple[int, int, float, int]  # row, topic, probability, accepted (else unsure)
Summary = tuple[int, str, int, float]  # row, status, muted, confidence


def of_rows(db: Database, rows: Sequence[int]) -> list[Claim]:
    return db.query(f"SELECT * FROM claims WHERE row {AMONG}", [as_json(rows)])


def insert(db: Database, claims: Sequence[Claim]) -> None:
    db.execute_many("INSERT INTO claims VALUES (?, ?, ?, ?)", claims)


def update(db: Database, claims: Sequence[Claim], summaries: Sequence[Summary]) -> set[int]:
    """Write only what differs. Returns the rows that joined or left a topic."""
    rows = [summary[0] for summary in summaries]
    old, new = set(of_rows(db, rows)), set(claims)
    gone, come = old - new, new - old
    db.execute_many("DELETE FROM claims WHERE row = ? AND topic = ?", [claim[:2] for claim in gone])
    insert(db, sorted(come))
    stored = db.query(f"SELECT row, status, muted, confidence FROM documents WHERE row {AMONG}", [as_json(rows)])
    db.execute_many(
        "UPDATE documents SET status = ?, muted = ?, confidence = ? WHERE row = ?",
        [(*rest, row) for row, *rest in sorted(set(summaries) - set(stored))],
    )
    return {row for row, _ in {claim[:2] for claim in gone if claim[3]} ^ {claim[:2] for claim in come if claim[3]}}
