"""What is kept for feeds alone: the links that repeat a private address, and the articles still to be fetched."""

from collections.abc import Iterable
from typing import NamedTuple

from tdt_app.feed_address import OLD_ITEM_ID, scope_for
from tdt_app.store.database import AMONG, Database, as_json

_OF_ITEM = "id >= ?1 AND id < ?1 || '0'"  # the item's document, or the parts that it was cut into


class Pending(NamedTuple):
    """An item whose article could not be fetched. `not_before` holds for its whole `site`, which asked for a pause."""

    key: str
    site: str
    tries: int
    due: float | None  # None: only when the analyst retries it
    not_before: float


def pending(db: Database, source: int) -> dict[str, Pending]:
    sql = "SELECT key, site, tries, due, not_before FROM pending_articles WHERE source = ? ORDER BY due"
    return {row[0]: Pending(*row) for row in db.query(sql, [source])}


def put_pending(db: Database, source: int, article: Pending) -> None:
    db.execute("INSERT OR REPLACE INTO pending_articles VALUES (?, ?, ?, ?, ?, ?)", [source, *article])


def drop_pending(db: Database, source: int, keys: Iterable[str]) -> None:
    db.execute(f"DELETE FROM pending_articles WHERE source = ? AND key {AMONG}", [source, as_json(list(keys))])


def retry_article(db: Database, source: int, key: str) -> None:
    db.execute("UPDATE pending_articles SET tries = 0, due = 0 WHERE source = ? AND key = ?", [source, key])


def rows_of_item(db: Database, item_id: str) -> list[int]:
    return [row for (row,) in db.query(f"SELECT row FROM documents WHERE {_OF_ITEM}", [item_id])]


def put_private_links(db: Database, links: Iterable[tuple[str, str]]) -> None:
    """Each is an item's id and its link."""
    db.execute_many(f"INSERT OR REPLACE INTO private_links SELECT row, ?2 FROM documents WHERE {_OF_ITEM}", links)


def link(db: Database, row: int) -> str | None:
    """The whole link of a document."""
    sql = "SELECT coalesce((SELECT link FROM private_links WHERE row = ?1), url) FROM documents WHERE row = ?1"
    return db.value(sql, [row])


def present_ids(db: Database, ids: Iterable[str]) -> dict[str, str]:
    """For ids that hold a feed's address, as old exports do: each id that the item may have now, with the old one."""
    old = list(filter(None, map(OLD_ITEM_ID.fullmatch, ids)))
    scopes = [scope for (scope,) in db.query("SELECT scope FROM sources WHERE kind = 'feed'")] if old else []
    present: dict[str, str] = {}
    for named in old:
        own = scope_for(named[1], ())  # It is another if the old id left a key out.
        of_site = (scope for scope in scopes if scope.startswith(own[:-4]))
        present |= {scope + named[2]: named[0] for scope in (own, *of_site)}
    return present


def relabel(db: Database, scope: str, old: str, new: str) -> None:
    """Follow a feed's change of name in its documents and in saved searches."""
    db.execute("UPDATE documents SET source = ?2 WHERE id >= ?1 || '#' AND id < ?1 || '$'", [scope, new])
    before, after = (f'"source":{as_json(label)}' for label in (old, new))
    db.execute("UPDATE settings SET value = replace(value, ?, ?) WHERE name = 'searches'", [before, after])


def keep_only_addresses(db: Database, of_sources: Iterable[int]) -> None:
    """Addresses are stored in `sources.private_address` and `private_links`, and nowhere else."""
    kept = [as_json(list(of_sources))]
    db.execute(f"UPDATE sources SET private_address = NULL WHERE id NOT {AMONG}", kept)
    theirs = f"SELECT row FROM sources s JOIN documents d ON d.source = s.location WHERE s.id {AMONG}"
    db.execute(f"DELETE FROM private_links WHERE row NOT IN ({theirs})", kept)
