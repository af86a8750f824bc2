"""Bytes to text. The analyst's choice counts first, then what the file declares, and only then chardet's guess."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from tdt_app.sources.encoding_names import codec_for
from tdt_app.sources.records import UnreadableError

# With every encoding to choose from, short Chinese texts are often taken for something else.
_CANDIDATES = ["utf-8", "utf-16-le", "utf-16-be", "gb18030", "cp950", "cp932", "cp949", "cp1250", "cp1252", "cp1254"]
_OTHER_ALPHABETS = ["cp1251", "cp1253", "cp1255", "cp1256"]  # candidates only where there is a whole word in one
_WORD_OUTSIDE_ASCII = re.compile(rb"[\xc0-\xff]{3}")
_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF32_BE: "utf-32", codecs.BOM_UTF8: "utf-8-sig"}
_MARKS |= {codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_DECLARATION = re.compile(rb"""<(?:\?xml[^>]{0,100}encoding|meta\s[^>]{0,200}charset)\s*=\s*["']?([\w.:-]+)""", re.I)
_DECLARATION_BYTES = 16_384
# The second byte of a Chinese or Japanese character may look like an ASCII letter.
_STRETCH = re.compile(rb"(?:[\x80-\xff][\x40-\x7e]?)+")
_TELLING_STRETCH = 20  # bytes; no language in Latin letters has so many without two plain ones in a row
_SAMPLE_BYTES = 1 << 16
_CONTEXT_BYTES = 100
_HIGH_BYTE = re.compile(rb"[\x80-\xff]")
# Nearly any bytes pass for Western text, but no Western language has four accented letters or signs in a row.
_NOT_WESTERN = re.compile(r"â€|(?:([¡-ÿ])(?!\1)){4}")
_LOST = "\ufffd"
_LOST_SHARE = 0.2  # of the characters outside ASCII; fewer are stray bytes, or characters that were cut in half
_FEW = 4


def decode(data: bytes, declared: str | None = None, named: str | None = None) -> str:
    """`declared` is the label that came with the bytes, and `named` the analyst's. Garbled text is refused."""
    return unix_lines(_decoded(data, encoding_of(data, declared, named), named).removeprefix("\ufeff"))


def _decoded(data: bytes, encoding: str, named: str | None) -> str:
    text = data.decode(encoding, errors="replace")
    if not named and _is_garbled(text, data, encoding, tolerated=_FEW):
        raise UnreadableError.garbled()
    return text


def encoding_of(data: bytes, declared: str | None = None, named: str | None = None) -> str:
    """A codec's name. Bytes that are plainly Unicode are read so whatever is said, since folders mix encodings."""
    if marked := next((encoding for mark, encoding in _MARKS.items() if data.startswith(mark)), None):
        return marked
    claimed = codec_for(named or declared)
    is_wide = b"\0" in data[:_CONTEXT_BYTES]
    if data.isascii() and not is_wide:
        return claimed if claimed and not claimed.startswith("utf-") else "utf-8"
    if not is_wide and _is_utf8(data, claimed):
        return "utf-8"
    if claimed and (named or not _is_garbled(data.decode(claimed, errors="replace"), data, claimed, tolerated=0)):
        return claimed
    import chardet

    sample = data if is_wide else _sample(data)
    candidates = _CANDIDATES + _OTHER_ALPHABETS * bool(_WORD_OUTSIDE_ASCII.search(sample))
    found = chardet.detect(sample, include_encodings=candidates, compat_names=False, no_match_encoding="utf-8")
    return codec_for(found["encoding"]) or "utf-8"


def declared_in(markup: bytes) -> str | None:
    """The label in an XML declaration or an HTML meta element."""
    found = _DECLARATION.search(markup, 0, _DECLARATION_BYTES)
    # What can be read as ASCII is not in UTF-16, whatever it says.
    return found[1].decode() if found and not re.match(rb"(?i)utf-?(16|32)|unicode", found[1]) else None


def unix_lines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encoding_from(start: bytes, named: str | None = None) -> str:
    """The encoding of a stream that is too long to be looked at whole; "ascii" if its start does not tell."""
    encoding = encoding_of(start, None, named)
    if encoding == "utf-8" and not named and start.isascii():
        return "ascii"
    _decoded(start, encoding, named)  # refuses it if it is garbled
    return encoding


@contextmanager
def as_text(stream: IO[bytes], encoding: str) -> Iterator[IO[str]]:
    """The stream from its start, as text. It stays open afterwards."""
    stream.seek(0)
    text = io.TextIOWrapper(stream, *(("utf-8", "tdt-stray") if encoding == "ascii" else (encoding, "replace")))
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


def _sample(data: bytes) -> bytes:
    """The bytes that tell most. chardet rules an encoding out for one bad byte, unless that ends its input.

    A character that was cut in half ends its stretch of bytes outside ASCII, so one long stretch is the best sample.
    Accented letters make no long stretches, and are given with the words around them.
    """
    passages: list[bytes] = []
    end = size = 0
    while size < _SAMPLE_BYTES and (found := _HIGH_BYTE.search(data, end)):
        start, end = max(end, found.start() - _CONTEXT_BYTES), found.start() + _CONTEXT_BYTES
        if rest := _STRETCH.match(data, end - 1, end + _SAMPLE_BYTES):
            end = rest.end()
        passages.append(data[start:end])
        size += end - start
    joined = b"".join(passages)
    longest = max(_STRETCH.findall(joined), key=len, default=b"").rstrip()
    return longest if len(longest) >= _TELLING_STRETCH else joined


def _is_utf8(data: bytes, claimed: str | None) -> bool:
    """Whether it is UTF-8 but for stray bytes. Other encodings seldom pass for it, though a Chinese word or two can."""
    valid = data.decode(errors="ignore")
    size = len(valid.encode())
    telling, stray = size - len(valid.encode("ascii", errors="ignore")), len(data) - size
    by_chance = 2 * _FEW if claimed and (stray or claimed == "gb18030") else 0
    return telling > by_chance and telling >= 3 * stray


def _is_garbled(text: str, data: bytes, encoding: str, tolerated: int) -> bool:
    if encoding == "cp1252" and _NOT_WESTERN.search(text):
        return True
    lost = _LOST in text and text.count(_LOST) - data.count(_LOST.encode())  # Some were lost before it was saved.
    return lost > tolerated and lost > _LOST_SHARE * (len(text) - len(text.encode("ascii", errors="ignore")))


def _stray_byte(error: UnicodeError) -> tuple[str, int]:
    """After a start in plain ASCII, a lone byte is a Western letter or sign. Many together are another encoding."""
    assert isinstance(error, UnicodeDecodeError)
    if error.object[error.start : error.start + 2 * _FEW].decode(errors="replace").count(_LOST) > _FEW:
        raise error
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


codecs.register_error("tdt-stray", _stray_byte)
