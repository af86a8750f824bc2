"""Audit draws, the samples of stopping tests, reasons for a no, and the live chart's points.

The answers to draws and samples are ordinary verdicts, so undo needs nothing here.
"""

from collections.abc import Sequence
from typing import NamedTuple

import orjson

from tdt_app.store.database import AMONG, Database, as_json


class Audit(NamedTuple):
    topic: int
    turn: int
    row: int
    moment: float
    probability: float
    accepted: int
    skipped: int = 0


class ProofStage(NamedTuple):
    topic: int
    stage: int
    pool: bytes
    read: int | None


def audits(db: Database) -> list[Audit]:
    return list(map(Audit._make, db.query("SELECT * FROM audits ORDER BY topic, turn")))


def add_audits(db: Database, drawn: Sequence[Audit]) -> None:
    with db.write(durable=True):
        db.execute_many("INSERT INTO audits VALUES (?, ?, ?, ?, ?, ?, ?)", drawn)


def skip_audit(db: Database, topic: int, turn: int) -> None:
    with db.write(durable=True):
        db.execute("UPDATE audits SET skipped = 1 WHERE topic = ? AND turn = ?", [topic, turn])


def proof_stages(db: Database, topic: int) -> list[ProofStage]:
    return list(map(ProofStage._make, db.query("SELECT * FROM proofs WHERE topic = ? ORDER BY stage", [topic])))


def replace_proof(db: Database, topic: int, stages: Sequence[ProofStage]) -> None:
    with db.write(durable=True):
        db.execute("DELETE FROM proofs WHERE topic = ?", [topic])
        db.execute_many("INSERT INTO proofs VALUES (?, ?, ?, ?)", stages)


def points(db: Database, topic: int) -> list[tuple[int, float, str]]:
    """(verdicts, time, figures as JSON), oldest first."""
    return db.query("SELECT verdicts, time, figures FROM estimates WHERE topic = ? ORDER BY verdicts", [topic])


def put_points(db: Database, points: Sequence[tuple[int, int, float, str]]) -> None:
    """(topic, verdicts, time, figures as JSON). Each becomes its topic's last: any later one has been undone."""
    with db.write():
        db.execute_many("DELETE FROM estimates WHERE topic = ? AND verdicts >= ?", [point[:2] for point in points])
        db.execute_many("INSERT INTO estimates VALUES (?, ?, ?, ?)", points)


def put_reason(db: Database, topic: int, rows: Sequence[int], reason: str) -> None:
    """For the noes now in force on these rows."""
    noes = f"SELECT topic, row, time, ? FROM verdicts WHERE topic = ? AND NOT relevant AND row {AMONG}"
    db.execute(f"INSERT OR REPLACE INTO reasons {noes}", [reason, topic, as_json(rows)])


def reasons(db: Database, topic: int) -> dict[int, str]:
    """By row, for the noes now in force."""
    sql = "SELECT row, reason FROM reasons JOIN verdicts USING (topic, row, time) WHERE topic = ? AND NOT relevant"
    return dict(db.query(sql, [topic]))


def documents_by_source(db: Database) -> dict[str, int]:
    return dict(db.query("SELECT coalesce(source, ''), count(*) FROM documents WHERE id IS NOT NULL GROUP BY 1"))


def assigned(db: Database, topic: int) -> list[int]:
    """The rows that the stored decisions accept for this topic, or are unsure of."""
    return orjson.loads(db.value("SELECT json_group_array(row) FROM claims WHERE topic = ?", [topic]))


def copies(db: Database) -> list[list[int]]:
    """[row, row of its original] for every near-duplicate."""
    sql = "SELECT json_group_array(json_array(row, copy_of)) FROM documents WHERE copy_of IS NOT NULL"
    return orjson.loads(db.value(sql))


def latest_read(db: Database, topic: int, count: int) -> list[int]:
    """The rows that were last judged for a topic, other than by an import, oldest first."""
    sql = "SELECT row FROM verdicts WHERE topic = ? AND origin != 'import' ORDER BY time DESC, row LIMIT ?"
    return [row for (row,) in reversed(db.query(sql, [topic, count]))]


def verdicts_in_order(db: Database) -> list[tuple]:
    """(topic, time, probability, accepted, relevant, row, is a test of the filter, was imported), oldest first."""
    return db.query(
        "SELECT topic, time, coalesce(probability, 0), coalesce(accepted, 0), relevant, row,"
        " accepted IS NOT NULL, origin = 'import' FROM verdicts ORDER BY time, row"
    )


def complete_labels(db: Database) -> list[tuple[int, int]]:
    """(row, last topic that the label speaks for)."""
    return db.query("SELECT row, last_topic FROM labelled")
