"""Bytes to text. chardet names the encoding, and text that comes out garbled is refused."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from tdt_app.sources.records import UnreadableError

# With every encoding to choose from, short Chinese texts are often taken for something else.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS += ["gb18030", "cp950", "cp1252", "cp932", "cp949"]
# Nearly any bytes pass for Western text, but no Western language has four accented letters or signs in a row.
_NOT_WESTERN = re.compile(r"â€|(?:([¡-ÿ])(?!\1)){4}")
_LOST = "\ufffd" * 4  # Fewer are a character that was cut in half.


def encoding_of(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False, no_match_encoding="utf-8"
    )
    return found["encoding"] or "utf-8"


def decode(data: bytes, encoding: str | None = None) -> str:
    encoding = encoding or encoding_of(data)
    text = data.decode(encoding, errors="replace")
    if (encoding == "cp1252" and _NOT_WESTERN.search(text)) or (_LOST in text and _LOST.encode() not in data):
        raise UnreadableError.garbled()
    return unix_lines(text.removeprefix("\ufeff"))


def unix_lines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def encoding_from(start: bytes) -> str:
    """The encoding of a stream that is too long to be looked at whole; "ascii" if its start does not tell."""
    encoding = encoding_of(start)
    decode(start, encoding)  # refuses it if it is garbled
    return "ascii" if start.isascii() and not encoding.startswith(("utf-16", "utf-32")) else encoding


@contextmanager
def as_text(stream: IO[bytes], encoding: str) -> Iterator[IO[str]]:
    """The stream from its start, as text. It stays open afterwards."""
    stream.seek(0)
    # After a start in plain ASCII, the rest must prove to be UTF-8.
    text = io.TextIOWrapper(stream, *(("utf-8", "strict") if encoding == "ascii" else (encoding, "replace")))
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
