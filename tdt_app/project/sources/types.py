"""Sources, their problems and their news, as the front ends see them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

import orjson

from tdt_app.document import Decision
from tdt_app.feed_address import Veil, site_of
from tdt_app.sources import Columns, Problem
from tdt_app.store.sources import SourceRow

USUAL_INTERVAL = {"folder": 60.0, "feed": 900.0}
Health = Literal["paused", "failing", "waiting", "ok"]


@dataclass(frozen=True, slots=True)
class Source:
    """`location` is a folder's path, or a feed's name and site. `Query(source=location)` lists it."""

    id: int
    kind: str  # folder or feed
    location: str
    name: str
    group: str
    interval: float  # seconds
    paused: bool
    full_text: bool
    segment: bool
    columns: Columns
    site: str  # of a feed
    has_credentials: bool  # some part of the address is no usual word, and so may be a key
    checked: datetime | None
    last_new: datetime | None
    next_check: datetime | None
    error: str
    problems: int

    @property
    def health(self) -> Health:
        return "paused" if self.paused else "failing" if self.error else "ok" if self.checked else "waiting"

    @classmethod
    def of(cls, row: SourceRow, problems: int) -> "Source":
        settings = (row.interval, bool(row.paused), bool(row.full_text), bool(row.segment), columns_of(row))
        times = (moment(row.checked), moment(row.last_new), moment(max(row.next_check, row.not_before)))
        names = (row.id, row.kind, row.location, row.name, row.group_name)
        address, site = row.private_address, site_of(address_of(row)) if row.kind == "feed" else ""
        may_hold_key = bool(address and Veil(address, row.name).may_hold_key)
        return cls(*names, *settings, site, may_hold_key, *times, row.error, problems)


@dataclass(frozen=True, slots=True)
class ListedProblem:
    """`source` is None for a file that was imported once. `file` is `path`, or the archive that holds it."""

    id: int
    source: int | None
    file: str
    path: str
    cause: str
    message: str
    time: datetime | None


@dataclass(frozen=True, slots=True)
class Recognising:
    """The page that text recognition is reading, and how many scans wait, this one included."""

    path: str
    page: int
    pages: int
    waiting: int


@dataclass(frozen=True, slots=True)
class Update:
    """News from a source: its new documents' decisions, or only its health. A `backlog` deserves no notification.

    Text recognition tells its progress as source 0, and ends with an update that is `recognising` nothing.
    """

    source: int
    decisions: Sequence[Decision] = ()
    backlog: bool = False
    problems: Sequence[Problem] = ()
    revised: bool = False  # stored documents may have new texts or ids
    recognising: Recognising | None = None


Listener = Callable[[Update], object]


def address_of(feed: SourceRow) -> str:
    """A copy that came without the address still has the site, in the scope."""
    return feed.private_address or feed.scope.replace("feed:", "https://")


def columns_of(row: SourceRow) -> Columns:
    return Columns(**orjson.loads(row.columns))


def moment(seconds: float | None) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None
