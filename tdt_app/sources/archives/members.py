"""The members of zip and tar files. Their names are only ever text: nothing is extracted to a path."""

import os
import re
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import islice, takewhile
from typing import IO, Any

from tdt_app.language import tr
from tdt_app.sources import limits
from tdt_app.sources.decoding import encoding_of
from tdt_app.sources.folders.walking import is_passed_over
from tdt_app.sources.records import UnreadableError

_ZIP_ENCRYPTED = 0x1
_ZIP_UTF8_NAME = 0x800
_ZIP64_END = re.compile(rb"PK\x06\x06.{28}(.{8}).{16}PK\x06\x07", re.DOTALL)  # with the number of members
_ZIP_TAIL = 1 << 17
_ZIP_UNICODE_PATH = 0x7075
_MAILDIR_NAME = re.compile(r"\d{9}|[^.].*[:;!]2,[A-Za-z]*$")  # the time of delivery, or the flags
_MANY = 20_000
_TAR_BLOCK = 512


@dataclass(frozen=True, slots=True)
class Member:
    parts: list[str]
    size: int
    is_compressed: bool
    open: Callable[[], Any]


def decompressed(kind: str, stream: IO[bytes]) -> IO[bytes]:
    """`kind` is the name of the standard module: gzip, lzma or bz2."""
    return import_module(kind).open(stream)


def listed(kind: str, stream: IO[bytes], encoding: str | None = None) -> AbstractContextManager[list[Member]]:
    """`encoding` is the analyst's, for names that are not in Unicode."""
    return _zipped(stream, encoding) if kind == "zip" else _tarred(stream, encoding)


def too_many() -> UnreadableError:
    message = tr("The archive holds more than {count:,} files.", count=limits.ARCHIVE_MEMBERS)
    return UnreadableError("too large", message)


def is_wanted(member: Member) -> bool:
    """A Maildir's folders begin with a dot, but are not hidden."""
    parts = [part.lstrip(".") for part in member.parts] if _in_maildir(member) else member.parts
    return not any(map(is_passed_over, parts))


def folders(members: Sequence[Member]) -> list[str | None]:
    """Each member's first subfolder, below the folder that an archive usually wraps everything in."""
    paths = [
        [part.lstrip(".") for part in member.parts[:-2]] if _in_maildir(member) else member.parts[:-1]
        for member in members
    ]
    shared = sum(1 for _ in takewhile(lambda names: len(set(names)) == 1, zip(*paths, strict=False)))
    depth = min(shared, max(max(map(len, paths)) - 1, 0))  # The last folder is a topic, even if it is the only one.
    return [path[depth] if len(path) > depth else None for path in paths]


@contextmanager
def _zipped(stream: IO[bytes], encoding: str | None) -> Iterator[list[Member]]:
    # The library would list every member before it could say how many there are.
    stream.seek(max(stream.seek(0, os.SEEK_END) - _ZIP_TAIL, 0))
    if (end := _ZIP64_END.search(stream.read())) and int.from_bytes(end[1], "little") > limits.ARCHIVE_MEMBERS:
        raise too_many()
    with zipfile.ZipFile(stream) as archive:
        files = [info for info in archive.infolist() if not info.is_dir()]
        # Windows writes names in the system's code page, and does not say which.
        stated = [_unicode_name(info) for info in files]
        raw = [info.orig_filename.encode("cp437") for info, name in zip(files, stated, strict=True) if not name]
        decoded = iter(_decoded(raw, encoding))
        names = [name or next(decoded) for name in stated]
        yield [
            Member(_parts(name), info.file_size, True, partial(_open_zipped, archive, info))
            for name, info in zip(names, files, strict=True)
        ]


@contextmanager
def _tarred(stream: IO[bytes], encoding: str | None) -> Iterator[list[Member]]:
    with tarfile.open(fileobj=stream, mode="r:", encoding="utf-8") as tar:
        entries: list[tarfile.TarInfo] = []
        damage = None
        try:
            listing = iter(tar)
            entries.extend(islice(listing, _MANY))
            if len(entries) == _MANY and _count_headers(stream, tar.offset) > limits.ARCHIVE_MEMBERS - _MANY:
                raise too_many()
            entries.extend(islice(listing, limits.ARCHIVE_MEMBERS + 1 - len(entries)))
        except (EOFError, tarfile.ReadError) as error:
            damage = error  # raised once the members before it have been read
        if len(entries) > limits.ARCHIVE_MEMBERS:
            raise too_many()
        files = [entry for entry in entries if entry.isfile()]
        names = _decoded([entry.name.encode(errors="surrogateescape") for entry in files], encoding)
        yield [
            Member(_parts(name), entry.size, entry.issparse(), partial(tar.extractfile, entry))
            for name, entry in zip(names, files, strict=True)
        ]
        if damage:
            raise damage


def _in_maildir(member: Member) -> bool:
    return member.parts[-2:-1] in (["cur"], ["new"]) and _MAILDIR_NAME.match(member.parts[-1]) is not None


def _count_headers(stream: IO[bytes], position: int) -> int:
    """Of the members from here on, up to the limit. Listing them with `tarfile` takes twenty times as long."""
    count = 0
    stream.seek(position)
    with suppress(ValueError, EOFError):  # The end, or a header that the library must judge.
        while count <= limits.ARCHIVE_MEMBERS:
            header = stream.read(_TAR_BLOCK)
            if size := abs(int(header[124:136].strip(b"\0 "), 8)):
                stream.seek(size + -size % _TAR_BLOCK, os.SEEK_CUR)
            count += header[156:157] not in b"xgLK"  # These only describe the next member.
    return count


def _unicode_name(info: zipfile.ZipInfo) -> str | None:
    """The name, if the zip gives it in UTF-8: by a flag, or in Info-ZIP's Unicode Path field, as WinRAR does."""
    if info.flag_bits & _ZIP_UTF8_NAME:
        return info.filename or "_"
    at = 0
    while at + 4 <= len(info.extra):
        field, size = struct.unpack_from("<HH", info.extra, at)
        value, at = info.extra[at + 4 : at + 4 + size], at + 4 + size
        # The checksum shows whether a program that does not know the field has since renamed the member.
        if field == _ZIP_UNICODE_PATH and value[1:5] == struct.pack(
            "<I", zlib.crc32(info.orig_filename.encode("cp437"))
        ):
            return value[5:].decode(errors="backslashreplace")
    return None


def _decoded(names: list[bytes], named: str | None) -> list[str]:
    encoding = encoding_of(b"\n".join(name for name in names if not name.isascii()), named=named)
    return [name.decode(encoding, errors="backslashreplace") for name in names]


def _parts(name: str) -> list[str]:
    return [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")] or ["_"]


def _open_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & _ZIP_ENCRYPTED:
        raise UnreadableError.encrypted()
    return archive.open(info)
