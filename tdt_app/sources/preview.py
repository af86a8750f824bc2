"""How a table would be read, for the analyst to check before importing it."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import IO

from tdt_app.sources import formats
from tdt_app.sources.parsers import Parsers
from tdt_app.sources.reading import Paths, open_piece, pieces
from tdt_app.sources.records import Columns, Origin, Problem, Record, UnreadableError
from tdt_app.sources.rows import Layout, cell_text

_ROWS = 20


@dataclass(frozen=True, slots=True)
class Preview:
    """`roles` gives the column for text, title, date, id, label and url. `problem` says why `records` is empty."""

    path: str
    names: list[str]
    rows: list[list[str]]
    roles: dict[str, str]
    records: list[Record]
    problem: Problem | None


def preview(paths: Paths, columns: Columns | None = None) -> Preview | None:
    """The first table among files, folders and archives; None if there is none."""
    with Parsers(1) as parsers:
        for piece in pieces(paths):
            with closing(open_piece(piece, columns, _first_table)) as items:  # type: ignore[type-var]
                for item in items:
                    for result in parsers.resolve([item]):
                        if isinstance(result, Preview):
                            return result
    return None


def _first_table(kind: str, stream: IO[bytes], origin: Origin) -> Iterator[Preview]:
    for table in formats.reader(kind).tables(stream, origin):
        layout = Layout(table, origin)
        sample = layout.sample[:_ROWS]
        records: list[Record] = []
        problem = None
        try:
            records = [record for batch in layout.read(sample) if isinstance(batch, list) for record in batch]
        except UnreadableError as error:
            problem = origin.problem(error)
        if sample:
            rows = [[cell_text(row.get(name)) for name in layout.names] for row in sample]
            yield Preview(origin.path, layout.names, rows, layout.roles, records, problem)
            return
