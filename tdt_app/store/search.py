"""The word index, and the language of searches. Whatever is typed is a valid search."""

import re
from collections.abc import Callable, Iterable

import orjson

from tdt_app.document import well_formed
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.store.database import Database

MAX_WORDS = 100
MAX_NESTING = 12
_TOKEN = re.compile(r"""[()（）]|-(?=[^\s\d-])|["“”「][^"“”」]*["“”」]?|[^\s()（）"“”「]+""")
_OPEN, _CLOSE = ("(", "（"), (")", "）")

Entry = tuple[int, str, str]  # row, title and text, as prepared for the index


def index(db: Database, entries: Iterable[Entry]) -> None:
    db.execute_many("INSERT INTO search (rowid, title, text) VALUES (?, ?, ?)", entries)


def unindex(db: Database, entries: Iterable[Entry]) -> None:
    """The index keeps no copy of the text, so it must be told what it once indexed."""
    db.execute_many("INSERT INTO search (search, rowid, title, text) VALUES ('delete', ?, ?, ?)", entries)


def purge(db: Database) -> None:
    """Rewrite the index. Until then, the words of an unindexed document are only marked as gone."""
    db.execute("INSERT INTO search (search) VALUES ('optimize')")


def rows_with(db: Database, phrase: str, stop: int) -> list[int]:
    """The rows below `stop` that have this prepared phrase."""
    sql = "SELECT json_group_array(rowid) FROM search WHERE search MATCH ? AND rowid < ?"
    return orjson.loads(db.value(sql, ['"' + phrase.replace('"', " ") + '"', stop]))


def condition(text: str, prepare: Callable[[str], str], typing: bool) -> tuple[str, list[str]]:
    """SQL that is true for the rows `d.row` that match, and its parameters.

    With `typing`, the last word may be unfinished. Operators with nothing to work on are passed over.
    """
    tokens = _TOKEN.findall(well_formed(text.replace("\0", " ")))
    if len(tokens) > MAX_WORDS:
        raise InputError(tr("A search can have {limit} words at most.", limit=MAX_WORDS))
    # One letter begins too many words to narrow anything, and merging their entries would hold up the next search.
    if typing and re.search(r"\w\w\Z", text) and tokens[-1] not in ("AND", "OR", "NOT"):
        tokens[-1] += "*"
    tokens.reverse()
    phrases: list[str] = []

    def alternatives(depth: int) -> str:
        if depth > MAX_NESTING:
            raise InputError(tr("A search can have {limit} levels of brackets at most.", limit=MAX_NESTING))
        groups: list[list[str]] = [[]]
        negated = False
        while tokens:
            token = tokens.pop()
            if token in _CLOSE and depth:
                break
            if token == "OR":
                groups.append([])
            elif token in ("NOT", "-"):
                negated = not negated
            elif token != "AND" and (part := alternatives(depth + 1) if token in _OPEN else phrase(token)):
                groups[-1].append(f"NOT {part}" if negated else part)
                negated = False
        either = " OR ".join(" AND ".join(group) for group in groups if group)
        return either and f"({either})"

    def phrase(token: str) -> str:
        words = re.sub(r"""[\s"“”「」*]+""", " ", prepare(token))
        if not any(map(str.isalnum, words)):
            return ""
        phrases.append(f'"{words}"' + "*" * token.endswith("*"))
        return "d.row IN (SELECT rowid FROM search WHERE search MATCH ?)"

    return alternatives(0) or "1", phrases
