"""Bytes to text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from tdt_app.sources.records import UnreadableError

SAMPLE_BYTES = 200_000
_EVIDENCE_BYTES = 120
_ASCII = bytes(range(128))
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS += ["gb18030", "cp950", "cp1252", "cp1251", "cp932", "cp949"]


def encoding_of(data: bytes) -> str:
    import chardet

    found = chardet.detect(_sample(data), include_encodings=_ENCODINGS, compat_names=False, no_match_encoding="utf-8")
    return "utf-8-sig" if found["encoding"] in (None, "utf-8") else str(found["encoding"])


def _sample(data: bytes) -> bytes:
    """The few lines with most non-ASCII. To chardet, one bad byte anywhere in its input rules out an encoding."""
    if b"\0" in data or data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data  # UTF-16 cannot be cut at line-feed bytes.
    weighed = ((len(line.translate(None, _ASCII)), line) for line in data.splitlines() if not line.isascii())
    lines, evidence = [], 0
    for weight, line in sorted(weighed, reverse=True):
        lines.append(line)
        if (evidence := evidence + weight) >= _EVIDENCE_BYTES:
            break
    return b"\n".join(lines)


def decode(data: bytes) -> str:
    return unix_lines(data.decode(encoding_of(data), errors="replace"))


def unix_lines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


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
