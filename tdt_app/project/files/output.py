"""Writing results as JSON Lines, CSV, xlsx or RIS. A file appears whole or not at all."""

import io
import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from tdt_app import open_projects
from tdt_app.choices import EXPORT_EXTENSIONS
from tdt_app.errors import InputError, writing
from tdt_app.language import tr
from tdt_app.project.files.ris import ris_records
from tdt_app.project.files.spreadsheets import write_csv, write_xlsx

Target = str | os.PathLike[str] | IO[bytes] | IO[str]  # a file named .jsonl, .csv, .xlsx or .ris, or a stream


def overwriting(path: Path) -> InputError:
    return InputError(tr("Writing to {path} would overwrite what is being read. Choose another name.", path=path))


@contextmanager
def whole_file(path: Path, keep_safe: Iterable[Path] = ()) -> Iterator[Path]:
    """A scratch file beside `path` that takes its place when the block succeeds, and is removed when it fails."""
    is_read = path.exists() and any(other.exists() and path.samefile(other) for other in keep_safe)
    if is_read or open_projects.is_among(path):
        raise overwriting(path)
    scratch = path.with_name(f".{secrets.token_hex(6)}.part{path.suffix}")
    with writing(path):
        scratch.touch()
        try:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)


def write(lines: Iterable[bytes], to: Target, keep_safe: Iterable[Path] = ()) -> None:
    """Write JSON Lines to a stream as they are, or to a file in the format that its extension names."""
    if not isinstance(to, str | os.PathLike):
        _write_stream(lines, to)
        return
    path = Path(to).expanduser()
    extension = path.suffix.lower()
    if extension not in EXPORT_EXTENSIONS:
        raise InputError(
            tr("The name of the output must end in one of: {extensions}.", extensions=", ".join(EXPORT_EXTENSIONS))
        )
    with whole_file(path, keep_safe) as scratch:
        if extension in (".jsonl", ".ris"):
            with scratch.open("wb") as stream:
                stream.writelines(ris_records(lines) if extension == ".ris" else lines)
            return
        with tempfile.TemporaryFile(dir=scratch.parent) as spool:
            spool.writelines(lines)
            (write_csv if extension == ".csv" else write_xlsx)(spool, scratch)


def _write_stream(lines: Iterable[bytes], stream: IO[Any]) -> None:
    if isinstance(stream, io.TextIOWrapper):
        stream.flush()
        stream.buffer.writelines(lines)  # JSON Lines are UTF-8, whatever the console's or the system's encoding.
    else:
        stream.writelines(map(bytes.decode, lines) if isinstance(stream, io.TextIOBase) else lines)
