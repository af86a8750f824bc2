"""The pages that text recognition has read, and the files that wait for it, which are listed as problems."""

from tdt_app.store.database import Database
from tdt_app.store.problems import ProblemRow


def pages(db: Database, digest: str) -> dict[int, str]:
    return dict(db.query("SELECT page, text FROM recognised WHERE digest = ?", [digest]))


def put_page(db: Database, digest: str, page: int, text: str) -> None:
    db.execute("INSERT OR REPLACE INTO recognised VALUES (?, ?, ?)", [digest, page, text])


def waiting(
    db: Database,
) -> list[ProblemRow]:
    """Oldest first, without those of paused sources."""
    sql = "SELECT * FROM problems WHERE cause = 'scan' AND source NOT IN (SELECT id FROM sources WHERE paused)"
    return list(map(ProblemRow._make, db.query(f"{sql} ORDER BY id")))
