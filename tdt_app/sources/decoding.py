"""Bytes to text."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from tdt_app.sources.records import UnreadableError

SAMPLE_BYTES = 200_000
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5", "cp1252"]


def encoding_of(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, compat_names=False, no_match_encoding="utf-8")
    return codecs.lookup(found["encoding"] or "utf-8").name


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), errors="replace").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def as_text(stream: IO[bytes], encoding: str) -> Iterator[IO[str]]:
    """The stream from its start, as text. It stays open afterwards."""
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding, errors="replace")
    try:
        yield text
    finally:
        if not stream.closed:
            text.detach()


def read_at_most(stream: IO[bytes], limit: int) -> bytes:
    blocks = []
    size = 0
    while block := stream.read(1 << 18):
        blocks.append(block)
        size += len(block)
        if size > limit:
            raise UnreadableError.larger_than(limit)
    return b"".join(blocks)
