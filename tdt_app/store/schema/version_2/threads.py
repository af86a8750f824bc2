"""Mail is found by its thread's key, which is in its meta."""

import json
import sqlite3

from tdt_app.store.schema.step import Step
from tdt_app.threads import thread_key


def _key_older_mail(connection: sqlite3.Connection) -> None:
    sql = """
        SELECT row, title, meta FROM texts JOIN documents USING (row)
        WHERE instr(meta, '"message_id":') AND json_type(meta, '$.message_id') = 'text'"""
    keys = [(thread_key(title, json.loads(meta)["message_id"]), row) for row, title, meta in connection.execute(sql)]
    connection.executemany("UPDATE texts SET meta = json_insert(meta, '$.thread', ?) WHERE row = ?", keys)


# Not `json_extract`, which some versions of SQLite refuse in the schema of a file that is not trusted.
_INDEX = """
CREATE INDEX texts_by_thread ON texts (substr(meta, instr(meta, '"thread":"') + 10, 16))
    WHERE instr(meta, '"thread":"');
"""
STEP = Step(_INDEX, _key_older_mail)
