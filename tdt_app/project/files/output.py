"""Writing results as JSON Lines, CSV or xlsx. A file appears whole or not at all."""

import csv
import os
import re
import secrets
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO

import orjson

from tdt_app.errors import InputError, StorageError
from tdt_app.language import tr
from tdt_app.sources.tables.columns import EXPORT_FIELDS
from tdt_app.sources.tables.labels import spelled_labels

EXTENSIONS = (".jsonl", ".csv", ".xlsx")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")  # Text that only looks guarded is guarded too, so that it reads back the same.
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_576, 16_384, 32_767
_SHOWN_PROBABILITY = 0.01

Cell = str | float | bool | None


@contextmanager
def whole_file(path: Path, keep_safe: Iterable[Path] = ()) -> Iterator[Path]:
    """A scratch file beside `path` that takes its place when the block succeeds, and is removed when it fails."""
    if path.exists() and any(other.exists() and path.samefile(other) for other in keep_safe):
        raise InputError(tr("Writing to {path} would overwrite what is being read. Choose another name.", path=path))
    scratch = path.with_name(f".{secrets.token_hex(6)}.part{path.suffix}")
    try:
        scratch.touch()
        try:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(tr("Cannot write to {path}: {cause}.", path=path, cause=error.strerror or error)) from error


def write(lines: Iterable[bytes], to: str | os.PathLike[str] | BinaryIO, keep_safe: Iterable[Path] = ()) -> None:
    """Write JSON Lines to a stream as they are, or to a file in the format that its extension names."""
    if not isinstance(to, str | os.PathLike):
        to.writelines(lines)
        return
    path = Path(to).expanduser()
    extension = path.suffix.lower()
    if extension not in EXTENSIONS:
        raise InputError(
            tr("The name of the output must end in one of: {extensions}.", extensions=", ".join(EXTENSIONS))
        )
    with whole_file(path, keep_safe) as scratch:
        if extension == ".jsonl":
            with scratch.open("wb") as stream:
                stream.writelines(lines)
            return
        # A table's columns are known only when the last row has been seen.
        with tempfile.TemporaryFile(dir=scratch.parent) as spool:
            spool.writelines(lines)
            if extension == ".csv":
                _write_csv(_table(spool, None), scratch)
            else:
                _write_sheet(_table(spool, _CELL_CHARACTERS), scratch)


def _table(spool: IO[bytes], cell_characters: int | None) -> Iterator[Sequence[Cell]]:
    """The header, then the rows."""
    spool.seek(0)
    header = list({name: None for line in spool for name in _cells(orjson.loads(line), cell_characters)})
    yield header or ["id"]
    spool.seek(0)
    for line in spool:
        yield list(map(_cells(orjson.loads(line), cell_characters).get, header))


def _cells(fields: dict[str, Any], cell_characters: int | None) -> dict[str, Cell]:
    for name, value in (fields.pop("meta", None) or {}).items():
        fields[f"original_{name}" if name in EXPORT_FIELDS else name] = value
    for name in ("labels", "relevant", "not_relevant"):
        if (names := fields.get(name)) is not None and (names or name == "labels"):
            fields[name] = spelled_labels(names)
    if isinstance(table := fields.get("probabilities"), dict):
        likely = sorted((name for name in table if table[name] >= _SHOWN_PROBABILITY), key=lambda name: -table[name])
        fields["probabilities"] = "; ".join(f"{name}: {table[name]:.2f}" for name in likely)
    cells = {name: _cell(value) for name, value in fields.items()}
    for name, cell in list(cells.items()):
        if cell_characters and isinstance(cell, str) and len(cell) > cell_characters // 2:
            step = cell_characters // 2  # a spreadsheet counts some characters twice
            pieces = (cell[at : at + step] for at in range(0, len(cell), step))
            cells |= {f"{name} (continued {n})" if n else name: piece for n, piece in enumerate(pieces)}
    return cells


def _cell(value: Any) -> Cell:
    if isinstance(value, list) and all(isinstance(name, str) and ";" not in name for name in value):
        return "; ".join(value)
    return orjson.dumps(value).decode() if isinstance(value, list | dict) else value


def _write_csv(rows: Iterable[Sequence[Cell]], path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as stream:  # Excel needs the mark to read UTF-8
        csv.writer(stream).writerows(
            [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows
        )


def _write_sheet(rows: Iterable[Sequence[Cell]], path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    try:
        with Workbook(path, {"constant_memory": True, "use_zip64": True, "tmpdir": str(path.parent)}) as book:
            sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, 40, 22)
            for number, row in enumerate(rows):
                if number >= _SHEET_ROWS or len(row) > _SHEET_COLUMNS:
                    raise InputError(tr("That is more than a spreadsheet can hold. Write .csv or .jsonl instead."))
                for column, cell in enumerate(row):
                    if isinstance(cell, str):
                        sheet.write_string(number, column, cell, None if number else bold)
                    else:
                        sheet.write(number, column, cell)
    except FileCreateError as error:
        raise OSError(str(error)) from error
