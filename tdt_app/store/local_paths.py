"""Where a project names places on this computer."""

from collections.abc import Callable

import orjson

from tdt_app.store import settings
from tdt_app.store.database import Database, as_json

_IS_PATH = "({0} GLOB '[/\\]*' OR {0} GLOB '[A-Za-z]:[/\\]*')"
_OWN_SETTINGS = "name GLOB 'front end *' OR name IN ('daily briefing', 'last briefing')"


def watched_folders(db: Database) -> list[str]:
    return [path for (path,) in db.query("SELECT location FROM sources WHERE kind = 'folder' ORDER BY id")]


def files(db: Database) -> list[str]:
    """That documents came from, in order of arrival."""
    sql = f"SELECT source FROM documents WHERE {_IS_PATH.format('source')} GROUP BY source ORDER BY min(row)"
    return [path for (path,) in db.query(sql)]


def replace(db: Database, of_file: Callable[[str], str], of_folder: Callable[[str], str]) -> None:
    """Spell every path anew, and drop what is of use only on this computer."""
    found = db.query(f"SELECT row, id, source FROM documents WHERE {_IS_PATH.format('source')}")
    db.execute_many("UPDATE documents SET id = NULL WHERE row = ?", (each[:1] for each in found))
    for row, id_, source in found:
        new = of_file(source)
        new_id = new + id_[len(source) :] if id_ and id_.startswith(source) else id_
        db.execute("UPDATE documents SET id = ?, source = ? WHERE row = ?", [new_id, new, row])
    bulletin = "json_extract(meta, '$.part_of')"
    parts = db.query(f"SELECT row, {bulletin} FROM texts WHERE instr(meta, 'part_of') AND {_IS_PATH.format(bulletin)}")
    sql = "UPDATE texts SET meta = json_set(meta, '$.part_of', ?) WHERE row = ?"
    db.execute_many(sql, ((of_file(path), row) for row, path in parts))
    sql = "UPDATE sources SET location = ?2, scope = ?2, error = '' WHERE kind = 'folder' AND location = ?1"
    db.execute_many(sql, ((path, of_folder(path)) for path in watched_folders(db)))
    for table in ("former_ids", "ledger"):
        db.execute(f"DELETE FROM {table}")
    db.execute(f"DELETE FROM settings WHERE {_OWN_SETTINGS}")
    db.execute("UPDATE changes SET removed = '[]', added = '[]' WHERE of_table = ?", [settings.SETTINGS.name])
    sources = {source for _, _, source in found}
    for name, value in db.query("SELECT name, value FROM settings"):
        # Such as the source of a saved search, or the folder of a sentence model.
        for path in _paths_in(db, value):
            value = value.replace(as_json(path), as_json(of_file(path) if path in sources else of_folder(path)))
        settings.put(db, name, orjson.loads(value))


def _paths_in(db: Database, value: str) -> list[str]:
    sql = f"SELECT atom FROM json_tree(?) WHERE key IN ('source', 'name') AND {_IS_PATH.format('atom')}"
    return [path for (path,) in db.query(sql, [value])]
