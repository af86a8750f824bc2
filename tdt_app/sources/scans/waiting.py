"""What a reader says of pages that are only pictures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from tdt_app.language import tr
from tdt_app.sources.records import Origin, Problem, Record

Pages = Mapping[int, str]  # recognised text, by page number from 1


@dataclass(frozen=True, slots=True)
class Scan(Problem):
    """Pages of a PDF or picture that wait for recognition. It stays a problem unless `Parsers` can get their text."""

    kind: str
    digest: str
    pages: tuple[int, ...]
    data: bytes = field(repr=False)


# Gives the text of all of a scan's pages; or None, to leave it waiting; or why it cannot be had.
Recogniser = Callable[[Scan], Pages | Problem | None]


def recognised(kind: str, data: bytes, pages: list[int], origin: Origin) -> Pages | Scan:
    """The text of these pages, if the reader has been given it; or else the request to yield."""
    digest = sha256(data).hexdigest()[:20]
    if digest in origin.recognised:
        return origin.recognised[digest]
    message = tr("Pages that wait for text recognition: {count}.", count=len(pages))
    return Scan(origin.path, "scan", message, kind, digest, tuple(pages), data)


def with_recognised_text(
    results: list[Any], recognise: Recogniser, read_again: Callable[[Mapping[str, Pages]], list[Any]]
) -> list[Any]:
    """A file's results. If its scans' text can be had, it is read again with that, and its documents say so."""
    answers = {result.digest: recognise(result) for result in results if isinstance(result, Scan)}
    if not answers:
        return results
    if known := {digest: pages for digest, pages in answers.items() if isinstance(pages, Mapping)}:
        before, results = _records(results), read_again(known)
        if len(before) == len(after := _records(results)) == 1:
            after[0].document.id = before[0].document.id  # A message with no id of its own is named by its text.
    if scans := [digest for digest, pages in known.items() if any(pages.values())]:
        for record in _records(results):
            record.document.meta = {**(record.document.meta or {}), "recognised": True, "scans": scans}
    failures = {digest: answer for digest, answer in answers.items() if isinstance(answer, Problem)}
    return [
        failures.get(each.digest) or Problem(each.path, each.cause, each.message) if isinstance(each, Scan) else each
        for each in results
    ]


def _records(results: list[Any]) -> list[Record]:
    return [record for batch in results if isinstance(batch, list) for record in batch]
