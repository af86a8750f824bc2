"""Named JSON values."""

from typing import Any

import orjson

from tdt_app.store.database import Database, as_json
from tdt_app.store.journal import Table

SETTINGS = Table("settings", ("name",))
ARCHIVE = "archive"  # true in a project that was made to review an archive


def get(db: Database, name: str, default: Any = None) -> Any:
    value = db.value("SELECT value FROM settings WHERE name = ?", [name])
    return default if value is None else orjson.loads(value)


def put(db: Database, name: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, as_json(value)])
