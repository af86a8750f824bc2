"""Is the file sound?"""

from pathlib import Path

from tdt_app.errors import InputError, StorageError
from tdt_app.language import tr
from tdt_app.store.database import Database


def damage(db: Database) -> list[str]:
    """What SQLite finds wrong with its pages, short of the word index's contents, which are only a cache."""
    try:
        findings = [finding for (finding,) in db.query("PRAGMA integrity_check(5)")]
    except StorageError as error:
        return [str(error.__cause__)]
    return [finding for finding in findings if finding != "ok" and "fts5" not in finding.lower()]


def orphans(db: Database) -> int:
    lost = (
        f"(SELECT count(*) FROM {t} WHERE row NOT IN (SELECT row FROM documents))"
        for t in ("texts", "verdicts", "labelled")
    )
    gaps = "(SELECT coalesce(max(row) + 1, 0) - count(*) FROM documents)"
    return db.value(f"SELECT max({' + '.join(lost)}, {gaps})")


def require_not_open(path: Path) -> None:
    """A project's log would be applied to whatever file took its place."""
    if Path(f"{path}-wal").exists():
        raise InputError(tr("{path} is open, or was not closed. Choose another name.", path=path))
