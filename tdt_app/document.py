"""What goes into a project, and what comes out."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any, Literal

Status = Literal["routed", "unsure", "new", "none"]
SET_ASIDE = re.compile(r"~[0-9a-f]{8}(-\d+)?$")  # ends the id of a document whose file now holds something else
PAGE_BREAK = "\n\n\f"  # in the text of a PDF or scan: each page but the first begins with a form feed
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(slots=True)
class Document:
    """One text to route. A missing id derives from the content, and a naive date keeps its day."""

    text: str
    id: str | None = None
    title: str | None = ""
    date: datetime | None = None
    source: str | None = None
    url: str | None = None
    meta: Mapping[str, Any] | None = None


@dataclass(slots=True)
class Decision:
    """Where one document goes. `topics` includes the analyst's verdicts; `probabilities` is the model's own."""

    id: str
    topics: tuple[str, ...]
    probabilities: Mapping[str, float]
    status: Status
    story: int | None = None
    is_new: bool | None = None
    novelty: float | None = None


def timestamp(when: date | None) -> float | None:
    """Seconds since 1970, as dates are stored: one with no zone as if in UTC. A day stands for its first moment."""
    if when is None:
        return None
    moment = when if isinstance(when, datetime) else datetime(when.year, when.month, when.day)
    return ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH).total_seconds()


def is_zoneless(moment: datetime | None) -> bool:
    return moment is not None and moment.tzinfo is None


def from_timestamp(seconds: float, zoneless: object = False) -> datetime:
    """In the local zone. A `zoneless` time keeps the day and hour that it was written with."""
    # Not `datetime.fromtimestamp`, which on Windows refuses dates before 1970.
    moment = _EPOCH + timedelta(seconds=min(max(seconds, -62135596800), 253402300799))
    return local(moment.replace(tzinfo=None) if zoneless else moment)


def local(moment: datetime) -> datetime:
    """The one rule for days: a time with a zone falls on the local day, and one without keeps its written day."""
    # Windows knows no local time before 1970, and nobody does at the calendar's ends.
    with suppress(OSError, OverflowError, ValueError):
        here = moment.astimezone()
        if (here.utcoffset() or timedelta()).seconds % 60 == 0:  # no file format can spell a town's mean solar time
            return here if moment.tzinfo else moment.replace(tzinfo=here.tzinfo)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def well_formed(text: str) -> str:
    """With "?" for each lone surrogate, which SQLite and tokenisers refuse."""
    return text.encode(errors="replace").decode()
