"""Lists and counts of documents, and the analyst's marks on them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time
from itertools import filterfalse
from typing import Any, Literal, NamedTuple

import numpy as np
import orjson

from tdt_app.choices import DOCUMENT_STATES
from tdt_app.document import local, timestamp
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.store import stories, syntax
from tdt_app.store.database import AMONG, Database, as_json
from tdt_app.store.documents import WHEN

_JUDGED = "(d.row IN (SELECT row FROM verdicts JOIN topics ON id = topic) OR d.row IN (SELECT row FROM labelled))"
_MUTED = "(d.muted OR d.story IN (SELECT story FROM story_marks WHERE story_marks.muted))"
_NEW_AND_UNSURE = "(d.status = 'new' AND d.row IN (SELECT row FROM claims))"  # listed in both states
_IN_STATE = {
    "all": "1",
    "routed": "d.status = 'routed'",
    "unsure": f"(d.status = 'unsure' OR {_NEW_AND_UNSURE})",
    "new": "d.status = 'new'",
    "none": "d.status = 'none'",
    "unrouted": "d.status != 'routed'",
    "unread": "NOT d.read",
    "starred": "d.starred",
    "noted": "d.note != ''",
    "labelled": _JUDGED,
    "unlabelled": f"NOT {_JUDGED}",
}
_STATUSES = ("routed", "unsure", "new", "none")
SORTS = {
    "arrival": "d.row",
    "date": WHEN,
    "title": "d.title COLLATE NOCASE",
    "source": "d.source COLLATE NOCASE",
    "confidence": "d.confidence",
    "novelty": "d.novelty",
    "given": "d.row",  # the order of `Query.rows`
}


@dataclass(frozen=True)
class Query:
    """Which documents to list, and in what order. Every field narrows the list."""

    text: str = ""  # words, "phrases", AND, OR, NOT, brackets, and fields such as from:
    typing: bool = False  # the last word may be unfinished
    topic: str | None = None  # routed to it; or, with the state `unsure`, unsure for it
    state: str = "all"  # one of DOCUMENT_STATES
    source: str | None = None  # this source, or anything inside this folder or archive
    story: int | None = None
    since: datetime | None = None  # local time, if it has no zone
    until: datetime | None = None  # exclusive
    after_row: int | None = None  # only what arrived after this document
    rows: tuple[int, ...] | None = None  # only these documents
    hide_muted: bool = False  # leave out what only muted topics claim, and muted stories
    fold: Literal["copies", "stories"] | None = None  # list only the first matching copy, or a story's latest match
    sort: str = "arrival"  # a key of SORTS
    descending: bool = True

    def searched(self, text: str) -> "Query":
        """Narrowed by one more search."""
        return replace(self, text=syntax.both(self.text, text))


class Listed(NamedTuple):
    row: int
    id: str
    title: str
    snippet: str
    date: float | None
    arrived: float
    source: str | None
    url: str | None
    story: int
    is_new: int
    novelty: float
    copy_of: int | None
    copies: int
    story_size: int
    backlog: int
    status: str
    muted: int
    confidence: float
    read: int
    starred: int
    note: str
    zoneless: int
    stated_outlet: object


def find(db: Database, query: Query, prepare: Callable[[str], str], limit: int | None = None) -> list[int]:
    if query.state not in DOCUMENT_STATES or query.sort not in SORTS:
        raise InputError(
            tr(
                "The states are {states}, and the sorts {sorts}.",
                states=", ".join(DOCUMENT_STATES),
                sorts=", ".join(SORTS),
            )
        )
    where, parameters = _where(db, query, prepare)
    direction = "DESC" if query.descending else "ASC"
    by = ", ".join(f"{column} {direction}" for column in dict.fromkeys([SORTS[query.sort], "d.row"]))
    if query.fold == "stories":
        where = f"d.row IN (SELECT max(d.row) FROM documents d WHERE {where} GROUP BY d.story)"
    is_whole = limit is None or query.fold == "copies" or query.sort == "given"
    ordered = f"SELECT d.row, d.copy_of FROM documents d WHERE {where} ORDER BY {by} LIMIT ?"
    # One value for the whole list: fetching it row by row would take the GIL from the window each time.
    lists = "json_group_array(row), json_group_array(json_array(row, copy_of)) FILTER (WHERE copy_of IS NOT NULL)"
    (found,) = db.query(f"SELECT {lists} FROM ({ordered})", [*parameters, -1 if is_whole else limit])
    rows, copies = map(orjson.loads, found)
    if query.fold == "copies":
        rows = _without_later_copies(rows, copies)
    if query.sort == "given" and query.rows is not None:
        rows = list(filter(set(rows).__contains__, dict.fromkeys(query.rows)))
    return rows[:limit]


def count(db: Database, query: Query, prepare: Callable[[str], str]) -> int:
    where, parameters = _where(db, query, prepare)
    return db.value(f"SELECT count(*) FROM documents d WHERE {where}", parameters)


def _without_later_copies(rows: list[int], copies: list[tuple[int, int]]) -> list[int]:
    """`copies` pairs rows with their originals. They are few, so this costs far less than grouping every row."""
    shown, later = {original for _, original in copies}.intersection(rows), set()
    for row, original in sorted(copies):
        if original in shown:
            later.add(row)
        shown.add(original)
    return list(filterfalse(later.__contains__, rows))


def _where(db: Database, query: Query, prepare: Callable[[str], str]) -> tuple[str, list[Any]]:
    matches, phrases = syntax.condition(query.text, prepare, query.typing)
    parts, parameters = ["+d.id IS NOT NULL", matches], list[Any](phrases)

    def narrow(part: str, *values: object) -> None:
        if None not in values:
            parts.append(part)
            parameters.extend(values)

    unsure = query.state == "unsure"
    if not (unsure and query.topic is not None):
        narrow(_IN_STATE[query.state])
    assigned = "SELECT row FROM claims WHERE topic = (SELECT id FROM topics WHERE name = ?) AND accepted = ?"
    narrow(f"d.row IN ({assigned})", query.topic, not unsure)
    if query.source is not None:
        source = str(query.source).rstrip("/\\")
        inside = "substr(d.source, 1, ?) = ? AND substr(d.source, ?, 1) IN ('', '/', '\\', '!', '#')"
        feeds = "SELECT location FROM sources WHERE kind = 'feed' AND ? IN (name, rtrim(private_address, '/'))"
        narrow(f"({inside} OR d.source IN ({feeds}))", len(source), source, len(source) + 1, source)
    narrow("d.story = ?", None if query.story is None else stories.resolve(db, query.story))
    for comparison, bound in ((">=", query.since), ("<", query.until)):
        if bound is not None:
            here = local(bound if isinstance(bound, datetime) else datetime.combine(bound, time.min))
            either = timestamp(here.replace(tzinfo=None)), timestamp(here)
            narrow(f"coalesce(d.date, d.arrived) {comparison} iif(d.zoneless, ?, ?)", *either)
    narrow("d.row > ?", query.after_row)
    if query.rows is not None:
        narrow(f"d.row {AMONG}", as_json(query.rows))
    if query.hide_muted:
        narrow(f"NOT {_MUTED}")
    return " AND ".join(parts), parameters


def listed(db: Database, rows: Sequence[int]) -> list[Listed]:
    """In the order given, less those that have been deleted or replaced."""
    derived = {
        "snippet": "(SELECT substr(text, 1, 200) FROM texts WHERE row = d.row)",
        "copies": "(SELECT count(*) FROM documents WHERE copy_of = d.row)",
        "story_size": "(SELECT count(*) FROM documents WHERE story = d.story)",
        "stated_outlet": stories.STATED_OUTLET,
    }
    columns = ", ".join(derived.get(name, f"d.{name}") for name in Listed._fields)
    sql = f"SELECT {columns} FROM json_each(?) r CROSS JOIN documents d ON d.row = r.value WHERE d.id IS NOT NULL"
    return list(map(Listed._make, db.query(sql, [as_json(rows)])))


def copies_of(db: Database, rows: Sequence[int]) -> list[int]:
    return [row for (row,) in db.query(f"SELECT row FROM documents WHERE copy_of {AMONG}", [as_json(rows)])]


def state_counts(db: Database) -> dict[str, tuple[int, int]]:
    """(documents, of which unread) by state. What is muted counts only as `muted`, and as `starred`."""
    # A character a document, counted here: SQLite would sort them all to group them.
    status = " ".join(f"WHEN '{name}' THEN {number}" for number, name in enumerate(_STATUSES))
    kind = f"CASE status {status} END + 2 * {_NEW_AND_UNSURE}"  # which makes a fifth kind
    code = f"char(64 + read + 2 * starred + 4 * {_MUTED} + 8 * ({kind}))"
    codes = db.value(f"SELECT CAST(group_concat({code}, '') AS BLOB) FROM documents d WHERE +id IS NOT NULL")
    table = np.bincount(np.frombuffer(codes or b"", np.uint8) - 64, minlength=40).reshape(-1, 2, 2, 2)
    heard = table[:, 0]  # the axes are kind, muted, starred and read
    parts = {"all": heard, "muted": table[:, 1], "starred": table[:, :, 1]}
    parts |= {"routed": heard[0], "unsure": heard[[1, 4]], "new": heard[[2, 4]], "none": heard[3]}
    return {state: (int(part.sum()), int(part[..., 0].sum())) for state, part in parts.items()}


def topic_counts(db: Database) -> dict[int, tuple[int, int, int]]:
    """(routed, of which unread, unsure) by topic."""
    # What has been read is the smaller part of any large project, and only it needs looking up.
    assigned = "documents CROSS JOIN claims USING (row)"
    read = f"SELECT topic, count(*) AS n FROM {assigned} WHERE read AND accepted GROUP BY +topic"
    totals = "SELECT topic, sum(accepted) AS routed, sum(NOT accepted) AS unsure FROM claims GROUP BY topic"
    sql = f"SELECT topic, routed, routed - coalesce(n, 0), unsure FROM ({totals}) LEFT JOIN ({read}) USING (topic)"
    return {topic: tuple(counts) for topic, *counts in db.query(sql)}


def mark(db: Database, rows: Sequence[int], column: Literal["read", "starred", "note"], value: bool | str) -> None:
    with db.write(durable=True):
        db.execute(f"UPDATE documents SET {column} = ? WHERE row {AMONG}", [value, as_json(rows)])
