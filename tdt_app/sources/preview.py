"""How files would be read, for the analyst to check before importing them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import IO

from tdt_app.sources import formats
from tdt_app.sources.folders.walking import topic_folders
from tdt_app.sources.parsing.pool import ParseJob, Parsers
from tdt_app.sources.reading import Paths, Piece, open_piece, pieces
from tdt_app.sources.records import Columns, Origin, Problem, Record, UnreadableError
from tdt_app.sources.tables.columns import cell_text
from tdt_app.sources.tables.paths import nested
from tdt_app.sources.tables.rows import Layout

_ROWS = 20
_FILES_LOOKED_AT = 5000


@dataclass(frozen=True, slots=True)
class Preview:
    """`roles` gives the column for text, title, date, id, label and url, and `problem` what is still to be chosen.

    Each of `rows` is a record's id, title, text, date and labels.
    """

    path: str
    names: list[str]
    roles: dict[str, str]
    rows: list[list[str]]
    problem: Problem | None


def preview(paths: Paths, columns: Columns | None = None) -> Preview | None:
    """The first table among files, folders and archives; None if there is none."""
    listed = islice(pieces(paths), _FILES_LOOKED_AT)
    with Parsers(1) as parsers:
        for item in (item for piece in listed for item in open_piece(piece, columns, _first_table)):
            for result in parsers.resolve([item]):
                if isinstance(result, Preview):
                    return result
    return None


def subfolders(paths: Paths) -> list[str]:
    """The folders that would name topics, also in archives that are given by name, as a quick look finds them."""
    paths = [os.path.realpath(path) for path in paths]
    if topics := topic_folders(paths):
        return sorted(topics.values())
    found: set[str | None] = set()
    for path in paths:
        listed = [piece for piece in islice(pieces([path]), _FILES_LOOKED_AT) if isinstance(piece, Piece)]
        found.update(piece.folder for piece in listed)
        if len(listed) == 1:
            for item in islice(open_piece(listed[0], None, _folder), _FILES_LOOKED_AT):
                found.add(item.origin.folder if isinstance(item, ParseJob) else item if isinstance(item, str) else None)
    return sorted(filter(None, found))


def _folder(_kind: str, _stream: IO[bytes], origin: Origin) -> Iterator[str | None]:
    yield origin.folder


def _first_table(kind: str, stream: IO[bytes], origin: Origin) -> Iterator[Preview]:
    for table in formats.reader(kind).tables(stream, origin) if kind in formats.TABULAR else ():
        layout = Layout(table, origin)
        sample = layout.sample[:_ROWS]
        problem = None
        try:
            rows = [_cells(record) for batch in layout.read(sample) if isinstance(batch, list) for record in batch]
        except UnreadableError as error:
            problem = Problem.of(origin.path, error)
            parts = [layout.roles.get(role, "") for role in ("id", "title", "text", "date", "label")]
            rows = [[cell_text(row.get(name)) for name in parts] for row in sample]
        if sample:
            yield Preview(
                origin.path, list(dict.fromkeys(layout.names + nested(layout.sample))), layout.roles, rows, problem
            )
            return


def _cells(record: Record) -> list[str]:
    document = record.document
    date = f"{document.date:%Y-%m-%d %H:%M}".removesuffix(" 00:00") if document.date else ""
    own_id = cell_text((document.meta or {}).get("original_id"))
    return [own_id, document.title or "", document.text, date, "; ".join(record.labels or ())]
