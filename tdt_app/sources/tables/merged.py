"""Cells that are merged down a column, as people merge one label over the rows that share it."""

import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class Span(NamedTuple):
    """Rows `top` to `bottom` of one column, counted from 0."""

    top: int
    bottom: int
    column: int


def filled_down(grid: Iterable[list[object]], spans: Iterable[Span]) -> Iterator[list[object]]:
    """With each merged cell's value in all its rows. One that is merged across columns stays in the first."""
    starting = defaultdict(list)
    for span in spans:
        if span.bottom > span.top:
            starting[span.top].append(span)
    open_spans: list[tuple[Span, object]] = []
    for number, cells in enumerate(grid):
        open_spans = [(span, value) for span, value in open_spans if span.bottom >= number]
        # A row that holds nothing else is only the lower part of a tall cell.
        if open_spans and any(cell != "" for cell in cells):
            for span, value in open_spans:
                cells[span.column] = value
        open_spans += [(span, cells[span.column]) for span in starting.get(number, ()) if span.column < len(cells)]
        yield cells


def open_document_spans(stream: IO[bytes]) -> dict[str, list[Span]]:
    """By sheet. The workbook library gives them for Excel's formats only."""
    import lxml.etree

    spans: dict[str, list[Span]] = defaultdict(list)
    next_row: dict[str, int] = defaultdict(int)
    with zipfile.ZipFile(stream) as package, package.open("content.xml") as content:
        for _, row in lxml.etree.iterparse(content, tag=f"{_TABLE}table-row", resolve_entities=False):
            sheet = next(row.iterancestors(f"{_TABLE}table")).get(f"{_TABLE}name")
            top, column = next_row[sheet], 0
            for cell in row:
                if (height := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                    spans[sheet].append(Span(top, top + height - 1, column))
                column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            next_row[sheet] += int(row.get(f"{_TABLE}number-rows-repeated", 1))
            row.clear()
    return spans
