"""Files inside a message or a document, which are read as part of its text."""

import io
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from dataclasses import replace
from typing import IO, Any

from tdt_app.language import tr
from tdt_app.quotes import attachment_heading
from tdt_app.sources import formats, limits
from tdt_app.sources.archives.unpacking import unpack
from tdt_app.sources.parsing.pool import ParseJob
from tdt_app.sources.records import Columns, Origin, Problem, Record, UnreadableError

_depth = ContextVar("depth", default=0)  # of attachments inside attachments


def with_attachments(body: str, attached: Iterable[tuple[str, bytes]], origin: Origin) -> tuple[str, list[Problem]]:
    """The whole text, with each attached file under its name, and whatever could not be read."""
    texts, problems = [body.strip()], []
    room = limits.TEXT_BYTES - len(body)
    for name, data in attached:
        inner = replace(origin, path=f"{origin.path}!{name}", columns=Columns(encoding=origin.columns.encoding))
        for result in _contents(name, data, inner):
            if isinstance(result, Problem):
                problems += [result] * (result.cause != "empty")
                continue
            path, text = result
            text = f"{attachment_heading(path.removeprefix(f'{origin.path}!'))}\n\n{text}"
            if len(text) + 2 > room:
                problems.append(Problem.of(path, UnreadableError.larger_than(limits.TEXT_BYTES)))
            else:
                texts.append(text)
                room -= len(text) + 2
    return "\n\n".join(filter(None, texts)), problems


def pixels(data: bytes) -> int | None:
    """The area of a picture; None if it is not one."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data)) as image:
            return image.width * image.height
    except (OSError, ValueError, Image.DecompressionBombError):
        return None


def _contents(name: str, data: bytes, origin: Origin) -> list[tuple[str, str] | Problem]:
    """The path and the text of the file, or of each file inside it."""
    if _depth.get() >= limits.ARCHIVE_DEPTH:
        message = tr("Attachments are nested more than {depth} deep.", depth=limits.ARCHIVE_DEPTH)
        return [Problem(origin.path, "too large", message)]
    found: list[tuple[str, str] | Problem] = []
    outer = _depth.set(_depth.get() + 1)
    try:
        for result in _done(unpack(io.BytesIO(data), name, len(data), origin, _read)):
            found += [result] if isinstance(result, Problem) else map(_path_and_text, result)
    finally:
        _depth.reset(outer)
    return found


def _path_and_text(record: Record) -> tuple[str, str]:
    document = record.document
    byline = (document.meta or {}).get("from")
    if byline and document.date:
        byline = f"{byline} · {document.date:%Y-%m-%d}"
    return document.source or "", "\n\n".join(filter(None, (document.title, byline, document.text)))


def _read(kind: str, stream: IO[bytes], origin: Origin) -> Iterator[Any]:
    """An attached table is read whole: nobody is there to say which of its columns matter."""
    if kind in formats.TABULAR:
        return formats.reader(kind).read_whole(stream, origin)
    return formats.read(kind, stream, origin)


def _done(items: Iterable[Any]) -> Iterator[Any]:
    """With the jobs done here and now, as this is a parser's process already."""
    for item in items:
        if not isinstance(item, ParseJob):
            yield item
            continue
        try:
            yield from item.task(item.kind, io.BytesIO(item.data), item.origin)
        except Exception as error:
            yield Problem.of(item.origin.path, error)
