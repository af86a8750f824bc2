"""What web sites hand out as `.xls`: an HTML table, or Excel 2003's XML."""

from collections.abc import Iterator
from functools import partial
from typing import IO, Any

import lxml.etree
import lxml.html

from tdt_app.sources import limits
from tdt_app.sources.decoding import declared_in, decode
from tdt_app.sources.readers.common.markup import html_text, parse_html
from tdt_app.sources.records import Origin, Results
from tdt_app.sources.tables.grid import table_of
from tdt_app.sources.tables.merged import Span, filled_down
from tdt_app.sources.tables.rows import Table, read_tables, whole_text

_EXCEL = "{urn:schemas-microsoft-com:office:spreadsheet}"
Cell = tuple[str, int, int, int]  # its text, its first column or 0, its width and its height


def read(stream: IO[bytes], origin: Origin) -> Results:
    return read_tables(tables(stream, origin), origin)


def read_whole(stream: IO[bytes], origin: Origin) -> Results:
    return whole_text(tables(stream, origin), origin)


def tables(stream: IO[bytes], origin: Origin) -> Iterator[Table]:
    data = stream.read()
    if b"<Workbook" in data[:4096]:
        root = lxml.etree.fromstring(data.lstrip(), lxml.etree.XMLParser(resolve_entities=False, huge_tree=True))
        sheets = [[list(_xml_cells(row)) for row in each.iter(f"{_EXCEL}Row")] for each in root.iter(f"{_EXCEL}Table")]
    else:
        page = parse_html(decode(data, declared_in(data), origin.columns.encoding))
        # A table that holds others only lays out the page.
        innermost = [] if page is None else page.xpath("//table[not(.//table)]")
        sheets = [[list(_html_cells(row)) for row in each.iter("tr")] for each in innermost]
    for number, rows in enumerate(sheets, 1):
        yield table_of(partial(iter, _grid(rows)), origin, str(number) if number > 1 else "")


def _html_cells(row: Any) -> Iterator[Cell]:
    for cell in row.iterchildren("td", "th"):
        text = html_text(lxml.html.tostring(cell, encoding="unicode", with_tail=False)) if len(cell) else cell.text
        yield text or "", 0, _count(cell.get("colspan")) or 1, _count(cell.get("rowspan")) or 1


def _xml_cells(row: Any) -> Iterator[Cell]:
    for cell in row.iterchildren(f"{_EXCEL}Cell"):
        text = "".join(piece for data in cell.iterchildren(f"{_EXCEL}Data") for piece in data.itertext())
        index, across, down = (_count(cell.get(_EXCEL + name)) for name in ("Index", "MergeAcross", "MergeDown"))
        yield text, max(index - 1, 0), across + 1, down + 1


def _count(attribute: str | None) -> int:
    return min(int(attribute[:9]), limits.TABLE_COLUMNS) if attribute and attribute.isdecimal() else 0


def _grid(rows: list[list[Cell]]) -> list[list[object]]:
    """A row does not list the cells that a taller one above it covers."""
    grid, spans = [], []
    covered_until: dict[int, int] = {}
    for number, row in enumerate(rows):
        cells: list[object] = []
        for text, first, width, height in row:
            while len(cells) < first or covered_until.get(len(cells), -1) >= number:
                cells.append("")
            if height > 1:
                spans.append(Span(number, number + height - 1, len(cells)))
                covered_until |= dict.fromkeys(range(len(cells), len(cells) + width), number + height - 1)
            cells += [text.strip(), *[""] * (width - 1)]
            if len(cells) > limits.TABLE_COLUMNS:
                break  # The table will be refused.
        covered_until = {column: last for column, last in covered_until.items() if last >= number}
        grid.append(cells + [""] * (max(covered_until, default=-1) + 1 - len(cells)))
    return list(filled_down(grid, spans))
