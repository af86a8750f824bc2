"""Feeds' addresses become private. Version 1 had them in ids, sources and links, less what looked like a key."""

import re
import sqlite3
from hashlib import sha256
from urllib.parse import urlsplit

import orjson

from tdt_app.feed_address import OLD_ITEM_ID, Veil, label_for, scope_for, site_of
from tdt_app.store.schema.step import Step

_SQL = """
ALTER TABLE sources ADD COLUMN unchanged INTEGER NOT NULL DEFAULT 0;  -- "not modified" answers in a row
CREATE TABLE private_links (            -- items' links that repeat their feed's address, and so are not in `url`
    row INTEGER PRIMARY KEY,
    link TEXT NOT NULL
);
CREATE TRIGGER link_deleted AFTER INSERT ON deleted BEGIN DELETE FROM private_links WHERE row = new.row; END;
CREATE TABLE pending_articles (         -- items whose full text could not be fetched yet
    source INTEGER NOT NULL,
    key TEXT NOT NULL,
    site TEXT NOT NULL,
    tries INTEGER NOT NULL,
    due REAL,                           -- NULL: only when the analyst retries it
    not_before REAL NOT NULL,           -- as the site asked
    PRIMARY KEY (source, key)
) WITHOUT ROWID;
INSERT OR IGNORE INTO pending_articles SELECT source, item, '', 1, 0, 0 FROM problems
WHERE item != '' AND source IN (SELECT id FROM sources WHERE kind = 'feed');
"""


class _Feed:
    def __init__(self, address: str, name: str, scope: str, label: str) -> None:
        self.scope, self.label, self.veil = scope, label, Veil(address, name)


def _convert(db: sqlite3.Connection) -> None:
    feeds: dict[str, _Feed] = {}  # by the old scope, and the old location
    scopes: set[str] = set()
    labels: set[str] = set()

    def feed_at(address: str, name: str) -> _Feed:
        feed = _Feed(address, name, scope_for(address, scopes), label_for(name, address, labels))
        scopes.add(feed.scope)
        labels.add(feed.label)
        return feed

    listed = "SELECT id, coalesce(private_address, location), location, scope, name FROM sources WHERE kind = 'feed'"
    for source, address, location, scope, name in db.execute(listed).fetchall():
        name = site_of(address) if name == urlsplit(scope).hostname else Veil(address, name).name(name)
        feeds[scope] = feeds[location] = feed = feed_at(address, name)
        sql = "UPDATE sources SET private_address = ?, location = ?, scope = ?, name = ? WHERE id = ?"
        db.execute(sql, [address, feed.label, feed.scope, name, source])
        db.execute("UPDATE problems SET path = ? WHERE source = ?", [feed.label, source])
        keys = [key for (key,) in db.execute("SELECT key FROM feed_items WHERE source = ?", [source])]
        tombstones = [(_digest(f"{feed.scope}#{key}"), _digest(f"{scope}#{key}")) for key in keys]
        db.executemany("UPDATE deleted SET id_digest = ? WHERE id_digest = ?", tombstones)
    is_reindexed = False
    # Those with no id come last, when their feed is known even if it is no longer followed.
    items = "SELECT row, id, source, url FROM documents WHERE source LIKE 'http%' ORDER BY id IS NULL"
    for row, id_, source, url in db.execute(items).fetchall():
        if named := OLD_ITEM_ID.fullmatch(id_ or ""):
            feed = feeds[named[1]] = feeds.get(named[1]) or feed_at(named[1], "")
            feeds.setdefault(source, feed)
            _convert_item(db, row, feed.scope + named[2], url, feed)
        elif id_ is None and source in feeds:
            _convert_item(db, row, None, url, feed := feeds[source])
        else:
            continue
        is_reindexed |= bool(feed.veil.keys) and _hide_in_text(db, row, feed.veil, is_indexed=id_ is not None)
    if is_reindexed:
        db.execute("INSERT INTO search (search) VALUES ('optimize')")  # until which the words are only marked as gone
    _convert_searches_and_rules(db, {old: feed.label for old, feed in feeds.items()})


def _convert_item(db: sqlite3.Connection, row: int, id_: str | None, url: str | None, feed: _Feed) -> None:
    link = feed.veil.link(url or "") or None
    db.execute("UPDATE documents SET id = ?, source = ?, url = ? WHERE row = ?", [id_, feed.label, link, row])
    if url and link != url:
        db.execute("INSERT INTO private_links VALUES (?, ?)", [row, url])
    if id_ and "/" in id_.partition("#")[2]:  # A part of an untitled bulletin names the bulletin's id.
        sql = (
            "UPDATE texts SET meta = json_set(meta, '$.part_of', ?) WHERE row = ? AND meta LIKE '%\"part_of\":\"http%'"
        )
        db.execute(sql, [id_.rpartition("/")[0], row])


def _hide_in_text(db: sqlite3.Connection, row: int, veil: Veil, is_indexed: bool) -> bool:
    """Whether the text held anything to hide."""
    for revision, *old in db.execute("SELECT rowid, title, text FROM revisions WHERE row = ?", [row]).fetchall():
        db.execute("UPDATE revisions SET title = ?, text = ? WHERE rowid = ?", [*map(veil.text, old), revision])
    old = db.execute("SELECT title, text FROM documents JOIN texts USING (row) WHERE row = ?", [row]).fetchone()
    title, text = new = tuple(map(veil.text, old))
    if new == old:
        return False
    db.execute("UPDATE documents SET title = ?, digest = ? WHERE row = ?", [title, _digest(title, text), row])
    db.execute("UPDATE texts SET text = ? WHERE row = ?", [text, row])
    if is_indexed:
        # The index forgets just the words that it is told. It then counts one document fewer, until the insert.
        gone = [" ".join(_words(before) - _words(after)) for before, after in zip(old, new, strict=True)]
        db.execute("INSERT INTO search (search, rowid, title, text) VALUES ('delete', ?, ?, ?)", [row, *gone])
        db.execute("INSERT INTO search (rowid, title, text) VALUES (?, '', '')", [row])
    return True


def _convert_searches_and_rules(db: sqlite3.Connection, labels: dict[str, str]) -> None:
    for old, label in labels.items():
        before, after = ('"source":' + orjson.dumps(value).decode() for value in (old, label))
        db.execute("UPDATE settings SET value = replace(value, ?, ?) WHERE name = 'searches'", [before, after])

    def respelled(entry: str) -> list[str]:
        """A rule that names a part of some feeds' addresses now names those feeds."""
        part = entry[len("source:") :].strip().casefold() if entry.lower().startswith("source:") else "\0"
        lost = {label for old, label in labels.items() if part in old.casefold() and part not in label.casefold()}
        is_address = lost and "/" in part
        return [entry] * (not is_address) + [f"source:{label}" for label in sorted(lost)]

    for topic, stored in db.execute("SELECT id, rules FROM topics").fetchall():
        rules = orjson.loads(stored)
        changed = {kind: [new for entry in entries for new in respelled(entry)] for kind, entries in rules.items()}
        if changed != rules:
            after = orjson.dumps(changed).decode()
            db.execute("UPDATE topics SET rules = ? WHERE id = ?", [after, topic])
            sql = "UPDATE changes SET added = replace(added, ?1, ?2), removed = replace(removed, ?1, ?2)"
            db.execute(f"{sql} WHERE of_table = 'topics'", [orjson.dumps(each).decode() for each in (stored, after)])


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", text.lower()))


def _digest(*parts: str) -> int:
    return int.from_bytes(sha256("\0".join(parts).encode(errors="replace")).digest()[:8], signed=True)


STEP = Step(_SQL, _convert, primary=("private_links", "pending_articles"))
