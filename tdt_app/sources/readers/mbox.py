"""A mailbox file, cut into messages for the mail reader. Any range of its bytes can be read by itself."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise
from typing import IO

from tdt_app.language import tr
from tdt_app.sources import limits
from tdt_app.sources.parsing.pool import ParseJob
from tdt_app.sources.readers.common.lines import skip_rest_of_line
from tdt_app.sources.readers.mail import read_from_mailbox
from tdt_app.sources.records import Origin, Problem, UnreadableError

# Not every mailer escapes a sentence that begins with "From". So the line must name a sender or end in a date as
# mailers write it, and a header field must follow.
SEPARATOR = re.compile(
    rb"^From (?:(?:-|\S+@\S+|MAILER-DAEMON)?(?: +[^\n]{0,40}\d:\d\d[^\n]{0,40})? ?"
    rb"|[^\n]{0,300}[A-Z][a-z]{2},? +(?:[A-Z][a-z]{2} +\d\d?|\d\d? [A-Z][a-z]{2} \d{4}) +\d\d?:\d\d[-+:\dA-Z() ]{0,40})"
    rb"\r?$(?=\n>?[!-9;-~]+:|\n>From )",
    re.MULTILINE,
)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)


def read(stream: IO[bytes], origin: Origin) -> Iterator[ParseJob | Problem]:
    head = stream.read(1000)
    if b"\r" in head and b"\n" not in head:
        raise UnreadableError("unsupported", tr("The mailbox has old Macintosh line ends. Export it again."))
    return read_range(stream, origin, 0, None)


def read_range(stream: IO[bytes], origin: Origin, start: int, end: int | None) -> Iterator[ParseJob | Problem]:
    """The messages that begin at or after `start`, and before `end`."""
    stream.seek(max(start - 1, 0))
    if start:
        skip_rest_of_line(stream, stream.read(1))
    position = stream.tell()
    message: bytearray | None = None if start else bytearray()
    for line, following in pairwise(chain(iter(partial(stream.readline, limits.TEXT_BYTES), b""), [b""])):
        if line.startswith(b"From ") and SEPARATOR.match(line + following):
            if end is not None and position >= end:
                break
            yield from _job(message, origin)
            message = bytearray()
        elif message is not None and len(message) <= limits.FILE_BYTES:
            message += line
        position += len(line)
    yield from _job(message, origin)


def _job(message: bytearray | None, origin: Origin) -> Iterator[ParseJob | Problem]:
    if not message or message.isspace():
        return
    if len(message) > limits.FILE_BYTES:
        yield Problem.of(origin.path, UnreadableError.larger_than(limits.FILE_BYTES))
    elif b"\0\0\0" in message[:1000]:
        yield Problem(origin.path, "damaged", tr("Part of the mailbox is not mail."))
    else:
        yield ParseJob("mail", origin, _ESCAPED_FROM.sub(rb"\1", message), read_from_mailbox)
