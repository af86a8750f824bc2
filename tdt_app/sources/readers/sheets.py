"""Workbooks: each visible sheet is a table."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time
from functools import partial
from typing import IO, Any

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from tdt_app.sources.records import Origin, Results, UnreadableError
from tdt_app.sources.tables.columns import count_known
from tdt_app.sources.tables.grid import table_of
from tdt_app.sources.tables.rows import Table, read_tables

_NOTE_ROWS = 5
_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")


def read(stream: IO[bytes], origin: Origin) -> Results:
    return read_tables(tables(stream, origin), origin)


def tables(stream: IO[bytes], origin: Origin) -> Iterator[Table]:
    try:
        workbook = CalamineWorkbook.from_filelike(stream)
    except Exception as error:
        stream.seek(0)
        if isinstance(error, PasswordError) or _ENCRYPTED_PACKAGE in stream.read():
            raise UnreadableError.encrypted() from None
        raise
    visible = [about.name for about in workbook.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
    sheets = [sheet for sheet in map(workbook.get_sheet_by_name, visible) if sheet.height]
    found = [(sheet, table_of(partial(_grid, sheet), origin, sheet.name)) for sheet in sheets]
    # A few lines with no header, beside a real table, are a cover or a note.
    kept = [
        table for sheet, table in found if sheet.height > _NOTE_ROWS or sheet.width > 1 or _has_header(table, origin)
    ]
    for number, table in enumerate(kept or [table for _, table in found]):
        # The first goes unnamed, so that its ids stay when it is renamed or others are added.
        yield table if number else replace(table, name="")


def _has_header(table: Table, origin: Origin) -> bool:
    return count_known(next((row for row in table.rows() if isinstance(row, dict)), ()), origin.columns) > 0


def _grid(sheet: CalamineSheet) -> Iterator[list[object]]:
    return ([_plain(cell) for cell in cells] for cells in sheet.iter_rows())


def _plain(cell: Any) -> object:
    """A cell as JSON could hold it."""
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    if isinstance(cell, str | int):
        return cell
    return cell.isoformat() if isinstance(cell, datetime | date | time) else str(cell)
