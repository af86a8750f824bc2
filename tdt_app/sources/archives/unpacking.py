"""One stream to records, or to jobs for the parsers, through any archives around them."""

import io
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from tdt_app.language import tr
from tdt_app.sources import formats, limits
from tdt_app.sources.archives import members
from tdt_app.sources.decoding import read_at_most
from tdt_app.sources.parsing.pool import ParseJob
from tdt_app.sources.records import Origin, Problem, Record, UnreadableError

Items = Iterator[list[Record] | Problem | ParseJob]
_COMPRESSIONS = ("gzip", "lzma", "bz2")
_SPOOLED_IN_MEMORY = 32 * limits.MB


class _OverBudgetError(BaseException):
    """Ends the whole archive, past the handlers that would give up only one member."""


@dataclass(slots=True)
class _Budget:
    """What one file on disk may still unpack to, in all its layers."""

    size: int
    files: int

    def spend(self, size: int, files: int = 0) -> None:
        self.size -= size
        self.files -= files
        if self.size < 0 or self.files < 0:
            raise _OverBudgetError


class _Metered(io.RawIOBase):
    """A decompressing stream that pays for each byte the first time that it is reached."""

    def __init__(self, stream: IO[bytes], budget: _Budget) -> None:
        self._stream, self._budget, self._reached = stream, budget, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._stream.tell()

    def seek(self, offset: int, whence: int = 0) -> int:
        if whence == io.SEEK_END:
            while self.read(limits.MB):
                pass
        target = offset + (self.tell() if whence else 0)
        self._reach(target)
        return self._stream.seek(target)

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read1(len(buffer))  # type: ignore[attr-defined]
        buffer[: len(data)] = data
        self._reach(self.tell())
        return len(data)

    def _reach(self, position: int) -> None:
        if position > self._reached:
            self._budget.spend(position - self._reached)
            self._reached = position


def unpack(stream: IO[bytes], name: str, size: int, origin: Origin, task: formats.Task) -> Items:
    """What `task` yields for a file of `size` bytes, or for each file inside it."""
    allowed = max(limits.EXPANSION_FLOOR, size * limits.EXPANSION_RATIO)
    budget = _Budget(allowed, limits.ARCHIVE_MEMBERS)
    try:
        yield from _Unpacker(budget, task).layer(stream, name, origin, 0)
    except _OverBudgetError:
        message = tr("The archive is too large: it unpacks to more than {size:,} MB.", size=allowed // limits.MB)
        yield Problem.of(origin.path, members.too_many() if budget.files < 0 else UnreadableError("too large", message))


@dataclass(frozen=True, slots=True)
class _Unpacker:
    budget: _Budget
    task: formats.Task

    def layer(self, stream: IO[bytes], name: str, origin: Origin, depth: int) -> Items:
        try:
            kind = formats.kind_of(name, stream.read(formats.HEAD_BYTES))
            stream.seek(0)
            if kind in (*_COMPRESSIONS, "zip", "tar"):
                yield from self._container(kind, stream, name, origin, depth + 1)
            elif kind in formats.RISKY and (self.task is formats.read or kind in formats.TABULAR):
                limit = limits.TEXT_BYTES if kind in ("html", "markdown") else limits.FILE_BYTES
                yield ParseJob(kind, origin, read_at_most(stream, limit), self.task)
            else:
                yield from self.task(kind, stream, origin)
        except Exception as error:
            yield Problem.of(origin.path, error)

    def _container(self, kind: str, stream: IO[bytes], name: str, origin: Origin, depth: int) -> Items:
        if depth > limits.ARCHIVE_DEPTH:
            message = tr("Archives are nested more than {depth} deep.", depth=limits.ARCHIVE_DEPTH)
            raise UnreadableError("too large", message)
        if kind in _COMPRESSIONS:
            with members.decompressed(kind, stream) as inner:
                metered = io.BufferedReader(_Metered(inner, self.budget), 1 << 16)
                yield from self.layer(metered, name.rpartition(".")[0], origin, depth)
            return
        with members.listed(kind, stream, origin.columns.encoding) as listed:
            # A tar is as large as what it holds, and any compression around it has been paid for.
            self.budget.spend(sum(member.size for member in listed if member.is_compressed), len(listed))
            wanted = list(filter(members.is_wanted, listed))
            if not wanted:
                raise UnreadableError.empty()
            for member, folder in zip(wanted, members.folders(wanted), strict=True):
                inside = "!" + "/".join(member.parts)
                within = replace(
                    origin, path=origin.path + inside, scope=origin.scope + inside, folder=origin.folder or folder
                )
                yield from self._member(member, within, depth)

    def _member(self, member: members.Member, origin: Origin, depth: int) -> Items:
        # Readers rewind, which inside a compressed archive would mean unpacking it again.
        with SpooledTemporaryFile(_SPOOLED_IN_MEMORY) as copy:
            try:
                with member.open() as packed:
                    shutil.copyfileobj(packed, copy)
            except Exception as error:
                yield Problem.of(origin.path, error)
                return
            copy.seek(0)
            yield from self.layer(copy, member.parts[-1], origin, depth)
