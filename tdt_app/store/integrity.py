"""Is the file sound, and what of it is worth keeping?"""

import os
from pathlib import Path

from tdt_app.errors import InputError, StorageError
from tdt_app.language import tr
from tdt_app.store import schema
from tdt_app.store.database import Database


def damage(db: Database, table: str | None = None) -> list[str]:
    """What SQLite finds wrong with the pages of one table and its indexes, or of the whole file."""
    try:
        findings = db.query("PRAGMA integrity_check" + (f"({table})" if table else ""))
    except StorageError as error:
        return [str(error.__cause__ or error)]
    return [finding for (finding,) in findings if finding != "ok"]


def primary_damage(db: Database) -> list[str]:
    return [finding for table in schema.PRIMARY for finding in damage(db, table)[:1]]


def orphans(db: Database) -> int:
    lost = (
        f"(SELECT count(*) FROM {t} WHERE row NOT IN (SELECT row FROM documents))"
        for t in ("texts", "verdicts", "labelled")
    )
    gaps = "(SELECT coalesce(max(row) + 1, 0) - count(*) FROM documents)"
    return db.value(f"SELECT max({' + '.join(lost)}, {gaps})")


def copy_primary(db: Database, new: Database) -> None:
    """Into an empty project. Sound embeddings go too: they take hours to make again, and need the model."""
    tables = [*schema.PRIMARY, *([] if damage(db, "embeddings") else ["embeddings"])]
    with new.write():
        new.execute("ATTACH CAST(? AS TEXT) AS old", [os.fsencode(db.path)])
        for table in tables:
            new.execute(f"INSERT INTO main.{table} SELECT * FROM old.{table}")
        # So that a removed source's number is still not given out again.
        new.execute("DELETE FROM main.sqlite_sequence")
        new.execute("INSERT INTO main.sqlite_sequence SELECT * FROM old.sqlite_sequence")


def require_not_open(path: Path) -> None:
    """A project's log would be applied to whatever file took its place."""
    if Path(f"{path}-wal").exists():
        raise InputError(tr("{path} is open, or was not closed. Choose another name.", path=path))
