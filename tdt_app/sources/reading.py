"""Paths to batches of records, whole or in shares that other processes can read."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tdt_app import open_projects
from tdt_app.language import tr
from tdt_app.sources import formats, limits
from tdt_app.sources.archives.unpacking import Items, unpack
from tdt_app.sources.folders.walking import printable, topic_folders, walk
from tdt_app.sources.parsing.pool import Parsers
from tdt_app.sources.records import Columns, Origin, Problem, Record, Results, UnreadableError
from tdt_app.sources.scans.waiting import Recogniser
from tdt_app.sources.tables.rows import BATCH_CHARACTERS, BATCH_RECORDS

SHARE_BYTES = 16 * limits.MB
SHARE_FILES = 500
_BUFFER_BYTES = 1 << 18  # every read from the disk gives up the GIL, and then waits to get it back
Paths = Iterable[str | os.PathLike[str]]


@dataclass(frozen=True, slots=True)
class Piece:
    """A file, or those of its records that begin in a range of bytes."""

    path: str
    size: int
    folder: str | None = None
    start: int = 0
    end: int | None = None


@dataclass(frozen=True, slots=True)
class Share:
    """Some of the input, about `size` bytes of it, that can be sent to another process and read there."""

    pieces: tuple[Piece | Problem, ...]
    size: int


def read_paths(paths: Paths, columns: Columns | None = None, recognise: Recogniser = lambda _: None) -> Results:
    """The records of files, folders and archives, and what could not be read. The order is always the same."""
    return _read(pieces(paths), columns, Parsers(None, recognise))


def read_share(share: Share, columns: Columns | None = None) -> Results:
    """The shares' records, one share after another, are those of `read_paths`."""
    return _read(share.pieces, columns, Parsers(1))


def shares(paths: Paths, size: int = SHARE_BYTES) -> Iterator[Share]:
    """The input as groups of files, and byte ranges of big JSON Lines files, of about `size` bytes."""
    group: list[Piece | Problem] = []
    total = 0
    for whole in pieces(paths):
        for piece in _ranges(whole, size) if isinstance(whole, Piece) else [whole]:
            group.append(piece)
            total += piece.size if isinstance(piece, Piece) else 0
            if total >= size or len(group) >= SHARE_FILES:
                yield Share(tuple(group), total)
                group, total = [], 0
    if group:
        yield Share(tuple(group), total)


def pieces(paths: Paths) -> Iterator[Piece | Problem]:
    real = list(dict.fromkeys(map(os.path.realpath, paths)))
    topics = topic_folders(real)
    for path in real:
        if Path(path).is_dir():
            for found in walk(path, topics.get(path)):
                if piece := found if isinstance(found, Problem) else _piece(found[0].path, found[1]):
                    yield piece
        else:
            yield _piece(path, None) or Problem(printable(path), "unsupported", tr("It is the open project itself."))


def open_piece(piece: Piece | Problem, columns: Columns | None, task: formats.Task = formats.read) -> Items:
    """What a piece holds, with risky parsing left as jobs for `Parsers.resolve`."""
    if isinstance(piece, Problem):
        yield piece
        return
    path, shown = Path(piece.path), printable(piece.path)
    origin = Origin(shown, shown, piece.folder, columns or Columns())
    try:
        with path.open("rb", buffering=_BUFFER_BYTES) as stream:
            if piece.start or piece.end is not None:
                kind = formats.kind_of(path.name, stream.read(formats.HEAD_BYTES))
                yield from formats.reader(kind).read_range(stream, origin, piece.start, piece.end)
            else:
                yield from unpack(stream, path.name, piece.size, origin, task)
    except Exception as error:
        yield Problem.of(origin.path, error)


def ranged_kind(path: str) -> str | None:
    """The kind of a file whose records can be read from any byte on: JSON Lines or mbox."""
    try:
        with Path(path).open("rb") as stream:
            kind = formats.kind_of(Path(path).name, stream.read(formats.HEAD_BYTES))
            if kind == "mbox" or (kind == "json_lines" and formats.reader(kind).has_ranges(stream)):
                return kind
    except (OSError, UnreadableError):
        pass  # Reading it will say why.
    return None


def _piece(path: str, folder: str | None) -> Piece | Problem | None:
    try:
        status = Path(path).stat()
        return None if open_projects.includes(path, status) else Piece(path, status.st_size, folder)
    except OSError as error:
        return Problem.of(printable(path), error)


def _ranges(piece: Piece, size: int) -> list[Piece]:
    if piece.size <= size or not ranged_kind(piece.path):
        return [piece]
    return [
        replace(piece, start=start, end=start + size, size=min(size, piece.size - start))
        for start in range(0, piece.size, size)
    ]


def _read(listed: Iterable[Piece | Problem], columns: Columns | None, parsers: Parsers) -> Results:
    batch: list[Record] = []
    size = 0
    with parsers:
        for result in parsers.resolve(item for piece in listed for item in open_piece(piece, columns)):
            if isinstance(result, Problem):
                yield result
                continue
            batch += result
            size += sum([len(record.document.text) for record in result])
            if len(batch) >= BATCH_RECORDS or size >= BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch
