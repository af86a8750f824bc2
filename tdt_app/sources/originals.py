"""The bytes that documents were read from: a file, a member of an archive, or one message of a mailbox."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import IO, Any

from tdt_app.document import Document
from tdt_app.sources import formats, limits
from tdt_app.sources.decoding import read_at_most
from tdt_app.sources.parsing.pool import ParseJob, Parsers
from tdt_app.sources.reading import open_piece, pieces
from tdt_app.sources.records import Origin
from tdt_app.sources.scans.waiting import Recogniser, Scan

_MAILBOXES = ("mbox", "pst")
_MESSAGE_ID = re.compile(rb"^message-id:\s*(<[^<>\s]+>)", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Original:
    """`document` is what the bytes read as now."""

    document: Document
    data: bytes
    kind: str
    is_from_mailbox: bool


def originals(
    files: Collection[str], wanted: Mapping[str, Collection[str]], recognise: Recogniser
) -> Iterator[Original]:
    """Whatever in these files is one document, and has a source that is `wanted`.

    For a mailbox, `wanted` gives the ids of the messages to parse, with "" among them to parse all.
    """

    def jobs() -> Iterator[ParseJob]:
        for job in (item for piece in pieces(files) for item in open_piece(piece, None, _as_jobs)):
            if isinstance(job, ParseJob) and job.origin.path in wanted:
                if job.task in (_as_jobs, formats.read):
                    yield replace(job, task=_file)
                elif _may_be_among(job.data, wanted[job.origin.path]):
                    yield replace(job, task=partial(_file, is_from_mailbox=True))

    with Parsers(None, recognise) as parsers:
        yield from (result for result in parsers.resolve(jobs()) if isinstance(result, Original))


def _may_be_among(message: bytes, ids: Collection[str]) -> bool:
    found = _MESSAGE_ID.search(message)
    return not found or "" in ids or found[1].decode(errors="replace") in ids


def _as_jobs(kind: str, stream: IO[bytes], origin: Origin) -> Iterator[Any]:
    if kind in _MAILBOXES:
        yield from formats.read(kind, stream, origin)
    else:
        yield ParseJob(kind, origin, read_at_most(stream, limits.FILE_BYTES))


def _file(kind: str, stream: IO[bytes], origin: Origin, is_from_mailbox: bool = False) -> Iterator[Original | Scan]:
    results = list(formats.read(kind, stream, origin))
    yield from (result for result in results if isinstance(result, Scan))  # so that it is read again with their text
    records = [record for batch in results if isinstance(batch, list) for record in batch]
    if len(records) == 1:
        stream.seek(0)
        yield Original(records[0].document, stream.read(), kind, is_from_mailbox)
