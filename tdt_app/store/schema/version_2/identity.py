"""A document is known by its content, and its id follows its file. Before, a renamed file kept its first path."""

import sqlite3
from hashlib import sha256

from tdt_app.store.schema.step import Step

_SQL = """
CREATE TABLE digests (                  -- of the texts that a document has had; once deleted, of its place too
    row INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    PRIMARY KEY (row, digest)
) WITHOUT ROWID;
CREATE INDEX digests_by_digest ON digests (digest);
CREATE TABLE stamps (                   -- the documents that were read from files
    row INTEGER PRIMARY KEY,
    stamp INTEGER NOT NULL              -- tells the states of a file apart: the last that held the document
);
CREATE TABLE former_ids (id TEXT NOT NULL, row INTEGER NOT NULL, UNIQUE (id, row));
CREATE INDEX former_ids_by_row ON former_ids (row);

INSERT INTO stamps SELECT row, 0 FROM documents
WHERE (source GLOB '[/\\]*' OR source GLOB '?:*') AND (id GLOB '[/\\]*' OR id GLOB '?:*');
INSERT INTO digests SELECT row, digest FROM stamps JOIN documents USING (row);
ALTER TABLE ledger RENAME TO old_ledger;
CREATE TABLE ledger (                   -- each file of a watched folder, as it was last read
    source INTEGER NOT NULL,
    path TEXT NOT NULL,                 -- relative to the folder
    size INTEGER NOT NULL,
    stamp INTEGER NOT NULL,             -- 0: it was still being written
    digest TEXT NOT NULL,
    resume INTEGER,                     -- the byte where reading goes on if it grows
    PRIMARY KEY (source, path)
) WITHOUT ROWID;
INSERT INTO ledger SELECT source, path, size, modified, digest, resume FROM old_ledger;
"""


def _convert(db: sqlite3.Connection) -> None:
    for row, title, text in db.execute("SELECT row, title, text FROM revisions").fetchall():
        digest = sha256(f"{title}\0{text}".encode(errors="replace")).digest()[:8]
        db.execute("INSERT OR IGNORE INTO digests VALUES (?, ?)", [row, int.from_bytes(digest, signed=True)])
    moves = {}
    ledger = "SELECT location, path, l.scope FROM old_ledger l JOIN sources ON id = source"
    for folder, name, scope in db.execute(ledger).fetchall():
        separator = "/" if folder.startswith("/") else "\\"
        if (path := folder.rstrip(separator) + separator + name.replace("/", separator)) != scope:
            held = "SELECT row, id, source FROM documents WHERE id >= ?1 AND id < ?1 || '0'"
            for row, id_, source in db.execute(held, [scope]).fetchall():
                if (source or "").startswith(path) and id_[len(scope) :][:1] in ("", "#", "!", "/"):
                    moves[row] = id_, path + id_[len(scope) :]
    db.executemany("UPDATE documents SET id = NULL WHERE row = ?", ([row] for row in moves))
    for row, (old, new) in moves.items():
        db.execute("INSERT INTO former_ids VALUES (?, ?)", [old, row])
        db.execute("UPDATE documents SET id = id || '~' || row WHERE id = ?", [new])  # its file was overwritten
        db.execute("UPDATE documents SET id = ? WHERE row = ?", [new, row])
    db.execute("DROP TABLE old_ledger")


STEP = Step(_SQL, _convert, primary=("digests", "stamps", "former_ids"))
