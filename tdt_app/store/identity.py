"""Finding documents by their content, by where their files lay, and by the ids that they used to have."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import orjson

from tdt_app.store import feeds
from tdt_app.store.database import AMONG, Database, as_json


class Stored(NamedTuple):
    row: int
    id: str
    digest: int
    source: str
    date: float | None
    stamp: int | None  # of the state of its file that last held it; None if it came from no file


_HOLDERS = 100  # or a table that repeats one text would take quadratic time
_COLUMNS = "d.row, d.id, d.digest, coalesce(d.source, ''), d.date, (SELECT stamp FROM stamps WHERE row = d.row)"


def by_id(db: Database, ids: Iterable[str]) -> dict[str, Stored]:
    found = db.query(f"SELECT {_COLUMNS} FROM documents d WHERE d.id {AMONG}", [as_json(list(ids))])
    return {each[1]: Stored(*each) for each in found}


def by_former_id(db: Database, ids: Iterable[str]) -> dict[str, list[Stored]]:
    """The documents that have had each id, the last first."""
    sql = f"SELECT f.id, {_COLUMNS} FROM former_ids f JOIN documents d USING (row) WHERE f.id {AMONG}"
    found = _grouped(db.query(f"{sql} AND d.id IS NOT NULL ORDER BY f.rowid DESC", [as_json(ids := list(ids))]))
    old_ids = feeds.present_ids(db, ids)
    return found | {old_ids[id_]: [stored] for id_, stored in by_id(db, old_ids).items()}


def by_row(db: Database, rows: Sequence[int]) -> list[Stored]:
    sql = f"SELECT {_COLUMNS} FROM documents d WHERE d.row {AMONG} AND d.id IS NOT NULL"
    return list(map(Stored._make, db.query(sql, [as_json(rows)])))


def by_digest(db: Database, digests: Iterable[int]) -> dict[int, list[Stored]]:
    """The first documents that have each text from a file, or had it before a revision."""
    holders = f"SELECT row FROM digests WHERE digest = j.value LIMIT {_HOLDERS}"
    sql = f"SELECT j.value, {_COLUMNS} FROM json_each(?) j CROSS JOIN documents d ON d.row IN ({holders})"
    return _grouped(db.query(f"{sql} WHERE +d.id IS NOT NULL", [as_json(set(digests))]))


def have_had(db: Database, texts: Iterable[tuple[int, int]]) -> set[tuple[int, int]]:
    """Those of these pairs of a row and a digest where the document has had the text."""
    match = "row = json_extract(j.value, '$[0]') AND digest = json_extract(j.value, '$[1]')"
    return set(
        db.query(f"SELECT row, digest FROM json_each(?) j CROSS JOIN digests ON {match}", [as_json(list(texts))])
    )


def by_own_id(db: Database, keys: Iterable[str]) -> dict[str, list[Stored]]:
    """The rows of tables that had each of these in their id column. It reads every id."""
    key = "CAST(json_extract(meta, '$.original_id') AS TEXT)"
    sql = f"SELECT {key}, {_COLUMNS} FROM documents d JOIN texts USING (row) WHERE instr(d.id, '#') AND {key} {AMONG}"
    return _grouped(db.query(sql, [as_json(list(keys))]))


def whole_files(db: Database, places: Sequence[str], limit: int) -> list[Stored]:
    """The latest documents that each were a file of their own, at or under these paths."""
    under = "json_each(?) p CROSS JOIN documents d ON d.id >= p.value AND d.id < p.value || char(127)"
    whole = "substr(d.id, length(d.source) + 1, 1) IN ('', '~') AND d.row IN (SELECT row FROM stamps)"
    sql = f"SELECT DISTINCT {_COLUMNS} FROM {under} WHERE {whole} ORDER BY d.row DESC LIMIT ?"
    return list(map(Stored._make, db.query(sql, [as_json(places), limit])))


def deleted_texts(db: Database, digests: Iterable[int]) -> dict[int, list[int]]:
    """By digest, the deleted rows that had the text."""
    sql = f"SELECT digest, json_group_array(row) FROM digests JOIN deleted USING (row) WHERE digest {AMONG} GROUP BY 1"
    return {digest: orjson.loads(rows) for digest, rows in db.query(sql, [as_json(list(digests))])}


def deleted_ids(db: Database, id_digests: Iterable[int]) -> dict[int, bool]:
    """Of each id that was deleted, whether its text is known too. Format version 1 kept only the id."""
    sql = f"SELECT id_digest, min(row IN (SELECT row FROM digests)) FROM deleted WHERE id_digest {AMONG} GROUP BY 1"
    return dict(db.query(sql, [as_json(list(id_digests))]))


def note_read(db: Database, stamps: Mapping[str, int]) -> None:
    """The documents with these ids have been found in files with these stamps."""
    given = "json_each(?) j CROSS JOIN documents d ON d.id = j.key"
    with db.write():
        db.execute(f"INSERT OR REPLACE INTO stamps SELECT d.row, j.value FROM {given}", [listed := as_json(stamps)])
        db.execute(f"INSERT OR IGNORE INTO digests SELECT d.row, d.digest FROM {given}", [listed])


def forget_stamps(db: Database, source: str, but: int) -> None:
    """Of the rows of a file, as far as they were last found in another state of it."""
    rows = "SELECT row FROM documents WHERE id >= ?1 || '#' AND id < ?1 || '$'"
    db.execute(f"UPDATE stamps SET stamp = 0 WHERE stamp NOT IN (0, ?2) AND row IN ({rows})", [source, but])


def add_digests(db: Database, pairs: Iterable[tuple[int, int]]) -> None:
    db.execute_many("INSERT OR IGNORE INTO digests VALUES (?, ?)", pairs)


def add_former_ids(db: Database, pairs: Iterable[tuple[str, int]]) -> None:
    db.execute_many("INSERT OR REPLACE INTO former_ids VALUES (?, ?)", pairs)


def move(db: Database, moves: Mapping[Stored, tuple[str, str]]) -> None:
    """Give documents a new id and source, all at once. One whose id is taken from it is set aside under another."""
    with db.write():
        add_former_ids(db, ((stored.id, stored.row) for stored in moves))
        db.execute(f"UPDATE documents SET id = NULL WHERE row {AMONG}", [as_json([stored.row for stored in moves])])
        set_aside(db, by_id(db, (id_ for id_, _ in moves.values())).values())
        sql = "UPDATE documents SET id = ?, source = ? WHERE row = ?"
        db.execute_many(sql, ((*place, stored.row) for stored, place in moves.items()))


def move_folder(db: Database, old: str, new: str) -> None:
    """Move the documents of all the files under a folder."""
    under = "d.id > ?1 AND d.id < ?1 || ']' AND substr(d.id, length(?1) + 1, 1) IN ('/', '\\')"
    found = map(Stored._make, db.query(f"SELECT {_COLUMNS} FROM documents d WHERE {under}", [old]))
    separator = "/" if new.startswith("/") else "\\"  # a colleague's system may be another

    def moved(path: str) -> str:
        return new + path[len(old) :].replace(path[len(old)], separator) if path.startswith(old) else path

    move(db, {each: (moved(each.source) + each.id[len(each.source) :], moved(each.source)) for each in found})


def set_aside(db: Database, displaced: Iterable[Stored]) -> None:
    """Free these documents' ids for what now lies in their place. They stay, with all their marks."""
    for stored in displaced:
        new = aside(stored.id, stored.digest)
        add_former_ids(db, [(stored.id, stored.row)])
        sql = "UPDATE documents SET id = ? WHERE row = ?"
        db.execute(sql, [f"{new}-{stored.row}" if by_id(db, [new]) else new, stored.row])


def aside(id_: str, digest: int) -> str:
    """The id of a text whose own id belongs to another."""
    return f"{id_}~{digest % 2**32:08x}"


def _grouped(found: list[tuple]) -> dict:
    groups = defaultdict(list)
    for key, *stored in found:
        groups[key].append(Stored(*stored))
    return dict(groups)
