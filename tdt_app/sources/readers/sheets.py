"""Workbooks: each visible sheet is a table."""

import zipfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time
from functools import partial
from typing import IO, Any

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from tdt_app.language import tr
from tdt_app.sources.records import Origin, Problem, Results, UnreadableError
from tdt_app.sources.tables.columns import cell_text, count_known
from tdt_app.sources.tables.grid import table_of
from tdt_app.sources.tables.merged import Span, filled_down, open_document_spans
from tdt_app.sources.tables.rows import Table, read_tables, whole_text

_NOTE_ROWS, _NOTE_CHARACTERS = 5, 200
_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")


def read(stream: IO[bytes], origin: Origin) -> Results:
    visible, unread = _sheets(stream, origin)
    yield from unread
    yield from read_tables(_without_notes(visible, origin), origin)


def read_whole(stream: IO[bytes], origin: Origin) -> Results:
    visible, unread = _sheets(stream, origin)
    yield from unread
    yield from whole_text((table for _, table in visible), origin)


def tables(stream: IO[bytes], origin: Origin) -> Iterator[Table]:
    return _without_notes(_sheets(stream, origin)[0], origin)


def _sheets(stream: IO[bytes], origin: Origin) -> tuple[list[tuple[CalamineSheet, Table]], list[Problem]]:
    """The visible sheets that hold anything, and a problem for what is not read."""
    try:
        workbook = CalamineWorkbook.from_filelike(stream)
    except Exception as error:
        stream.seek(0)
        if isinstance(error, PasswordError) or _ENCRYPTED_PACKAGE in stream.read():
            raise UnreadableError.encrypted() from None
        raise
    parts = _parts(stream)
    spans_by_sheet = open_document_spans(stream) if "content.xml" in parts else None
    visible, unread = [], []
    if any(part.startswith("xl/comments") for part in parts):
        unread.append(Problem(origin.path, "unsupported", tr("The comments on its cells were not read.")))
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=spans_by_sheet is None)
        if not sheet.height:
            continue
        if about.visible != SheetVisibleEnum.Visible:
            message = tr("This sheet is hidden, and was not read. Unhide it in a copy of the workbook.")
            unread.append(Problem(f"{origin.path}!{about.name}", "unsupported", message))
            continue
        if spans_by_sheet is None:
            spans = [Span(top, bottom, left) for (top, left), (bottom, _) in sheet.merged_cell_ranges]
        else:
            spans = spans_by_sheet[sheet.name]
        visible.append((sheet, table_of(partial(_grid, sheet, spans), origin, sheet.name)))
    return visible, unread


def _parts(stream: IO[bytes]) -> list[str]:
    if not zipfile.is_zipfile(stream):
        return []
    with zipfile.ZipFile(stream) as package:
        return package.namelist()


def _without_notes(sheets: list[tuple[CalamineSheet, Table]], origin: Origin) -> Iterator[Table]:
    """A few short lines with no header, beside a real table, are a cover."""
    kept = [
        table
        for sheet, table in sheets
        if sheet.height > _NOTE_ROWS
        or sheet.width > 1
        or _has_header(table, origin)
        or len(cell_text(sheet.to_python())) > _NOTE_CHARACTERS
    ]
    for number, table in enumerate(kept or [table for _, table in sheets]):
        # The first goes unnamed, so that its ids stay when it is renamed or others are added.
        yield table if number else replace(table, name="")


def _has_header(table: Table, origin: Origin) -> bool:
    return count_known(next((row for row in table.rows() if isinstance(row, dict)), ()), origin.columns) > 0


def _grid(sheet: CalamineSheet, spans: list[Span]) -> Iterator[list[object]]:
    grid = ([_plain(cell) for cell in cells] for cells in sheet.iter_rows())
    left = sheet.start[1] if sheet.start else 0  # The rows begin at the top, but at the first column in use.
    return filled_down(grid, [span._replace(column=span.column - left) for span in spans if span.column >= left])


def _plain(cell: Any) -> object:
    """A cell as JSON could hold it."""
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    if isinstance(cell, str | int):
        return cell
    return cell.isoformat() if isinstance(cell, datetime | date | time) else str(cell)
