"""Recognising one page, in a parser's process."""

import os
from collections.abc import Iterator
from functools import cache, partial
from typing import IO

from tdt_app.sources import formats
from tdt_app.sources.parsing.pool import ParseJob, Parsers
from tdt_app.sources.records import Origin, Problem
from tdt_app.sources.scans.waiting import Scan

_SECONDS = 900.0  # for a page of small print, on a slow and busy computer


def page_text(parsers: Parsers, scan: Scan, page: int) -> str | Problem:
    job = ParseJob(scan.kind, Origin(scan.path, scan.path), scan.data, partial(_recognise, page), _SECONDS)
    return next(parsers.resolve([job]))


def _recognise(page: int, kind: str, stream: IO[bytes], _origin: Origin) -> Iterator[str]:
    from tdt_app.sources.scans.recognising import MOST_PIXELS, text_in

    _give_way()
    yield text_in(formats.reader(kind).picture_of(stream, page, MOST_PIXELS))


@cache
def _give_way() -> None:
    if hasattr(os, "nice"):
        os.nice(5)
