"""Results as CSV or xlsx, made from a file of their JSON Lines."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

import orjson

from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.sources.tables import exports
from tdt_app.sources.tables.labels import spelled_labels

_SHEET_ROWS, _SHEET_COLUMNS = 1_048_576, 16_384
_CELL_CHARACTERS = 32_767 // 2  # A spreadsheet counts some characters twice.
_SHOWN_PROBABILITY = 0.01

Cell = str | float | bool | None


def write_csv(lines: IO[bytes], path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as stream:  # Excel needs the mark to read UTF-8
        csv.writer(stream).writerows(map(exports.guarded, row) for row in _table(lines, None))


def write_xlsx(lines: IO[bytes], path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    try:
        with Workbook(path, {"constant_memory": True, "use_zip64": True, "tmpdir": str(path.parent)}) as book:
            sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, 40, 22)
            for number, row in enumerate(_table(lines, _CELL_CHARACTERS)):
                if number >= _SHEET_ROWS or len(row) > _SHEET_COLUMNS:
                    raise InputError(tr("That is more than a spreadsheet can hold. Write .csv or .jsonl instead."))
                for column, cell in enumerate(row):
                    if isinstance(cell, str):
                        sheet.write_string(number, column, cell, None if number else bold)
                    else:
                        sheet.write(number, column, cell)
    except FileCreateError as error:
        raise OSError(str(error)) from error


def _table(lines: IO[bytes], cell_characters: int | None) -> Iterator[Sequence[Cell]]:
    """The header, which is known only when the last row has been seen, and then the rows."""
    lines.seek(0)
    header = list({name: None for line in lines for name in _cells(orjson.loads(line), cell_characters)})
    yield header or ["id"]
    lines.seek(0)
    for line in lines:
        yield list(map(_cells(orjson.loads(line), cell_characters).get, header))


def _cells(fields: dict[str, Any], cell_characters: int | None) -> dict[str, Cell]:
    for name, value in (fields.pop("meta", None) or {}).items():
        fields[exports.kept_name(name)] = value
    for name in ("labels", "relevant", "not_relevant"):
        if (names := fields.get(name)) is not None and (names or name == "labels"):
            fields[name] = spelled_labels(names)
    if isinstance(table := fields.get("probabilities"), dict):
        likely = sorted((name for name in table if table[name] >= _SHOWN_PROBABILITY), key=lambda name: -table[name])
        fields["probabilities"] = "; ".join(f"{name}: {table[name]:.2f}" for name in likely)
    cells = {name: _cell(value) for name, value in fields.items()}
    return exports.spilled(cells, cell_characters) if cell_characters else cells


def _cell(value: Any) -> Cell:
    if isinstance(value, list) and all(isinstance(name, str) and ";" not in name for name in value):
        return "; ".join(value)
    return orjson.dumps(value).decode() if isinstance(value, list | dict) else value
