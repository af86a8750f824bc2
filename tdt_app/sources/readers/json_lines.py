"""JSON Lines: an object a line. Any range of the file's bytes can be read by itself."""

from collections.abc import Iterator
from functools import partial
from typing import IO

import orjson

from tdt_app.language import tr
from tdt_app.sources import limits
from tdt_app.sources.decoding import as_text, decode, encoding_from
from tdt_app.sources.readers.common.lines import skip_rest_of_line
from tdt_app.sources.records import Origin, Problem, Results, UnreadableError
from tdt_app.sources.tables.rows import Layout, Row, Table, read_tables, too_long_lines, whole_text

_HEAD_BYTES = 200_000
_LINES_NAMED = 5


def read(stream: IO[bytes], origin: Origin) -> Results:
    return read_tables(tables(stream, origin), origin)


def read_whole(stream: IO[bytes], origin: Origin) -> Results:
    return whole_text(tables(stream, origin), origin)


def read_range(stream: IO[bytes], origin: Origin, start: int, end: int | None) -> Results:
    """The records of the lines that begin at or after `start`, and before `end`."""
    layout = Layout(next(tables(stream, origin)), origin)
    return layout.read(layout.prepared(_rows(_utf8_lines(stream, start, end), origin, start)))


def tables(stream: IO[bytes], origin: Origin) -> Iterator[Table]:
    head = _head(stream)
    encoding = encoding_from(head, origin.columns.encoding)

    def recoded_lines() -> Iterator[bytes]:
        with as_text(stream, encoding) as text:
            while line := text.readline(limits.TEXT_BYTES):
                yield line.encode()
                skip_rest_of_line(text, line)

    lines = partial(_utf8_lines, stream, 0, None) if _has_ranges(head, encoding) else recoded_lines
    yield Table(lambda: _rows(lines(), origin, 0), is_log=True)


def has_ranges(stream: IO[bytes]) -> bool:
    """Whether lines can be cut at line-feed bytes, and parsed as they are."""
    head = _head(stream)
    return _has_ranges(head, encoding_from(head))


def _has_ranges(head: bytes, encoding: str) -> bool:
    return encoding.startswith(("ascii", "utf-8")) and (b"\n" in head or b"\r" not in head)


def _head(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    return stream.read(_HEAD_BYTES)


def _utf8_lines(stream: IO[bytes], start: int, end: int | None) -> Iterator[bytes]:
    stream.seek(max(start - 1, 0))
    if start:
        skip_rest_of_line(stream, stream.read(1))
    position = stream.tell()
    while (end is None or position < end) and (line := stream.readline(limits.TEXT_BYTES)):
        position += (size := len(line))
        if size < limits.TEXT_BYTES:
            yield line.removeprefix(b"\xef\xbb\xbf")
        else:
            position += skip_rest_of_line(stream, line)
            yield line


def _rows(lines: Iterator[bytes], origin: Origin, start: int) -> Iterator[Row | Problem]:
    named: list[str] = []
    too_long: list[str] = []
    bad = last_good = 0
    for number, line in enumerate(lines, 1):
        if len(line) >= limits.TEXT_BYTES:
            too_long.append(str(number))
            continue
        try:
            row = orjson.loads(line)
        except orjson.JSONDecodeError:
            row = _mended(line, origin)
        if row and (type(row) is dict or type(row) is str):
            last_good = number
            yield row if type(row) is dict else {"text": row}
        elif number - last_good > limits.BARREN_LINES:
            message = tr("Reading stopped after {count} lines in a row with no record.", count=limits.BARREN_LINES)
            raise UnreadableError("damaged", message)
        elif line.strip() and row != {}:
            bad += 1
            if bad <= _LINES_NAMED:
                named.append(str(number))
    if too_long:
        yield too_long_lines(origin, too_long)
    if bad:
        where = ", ".join(named) + (" …" if bad > len(named) else "")
        if start:
            where = tr("{lines}, counting from byte {start}", lines=where, start=start)
        message = tr(
            "Lines that are not JSON objects in UTF-8 were passed over: {count} (line {where}).", count=bad, where=where
        )
        yield Problem(origin.path, "damaged", message)


def _mended(line: bytes, origin: Origin) -> object:
    """Logs are joined from many writers, so a line may be in an encoding of its own."""
    try:
        return loads_leniently(decode(line, named=origin.columns.encoding).rstrip().removesuffix(","))
    except UnreadableError:
        return None


def loads_leniently(source: str | bytes) -> object:
    """What Python's own `json` writes and the standard forbids: NaN, and half of an emoji. None if it is no JSON."""
    import json

    try:
        value = json.loads(source, strict=False, parse_constant=lambda _: None)
        return orjson.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except ValueError:
        return None
