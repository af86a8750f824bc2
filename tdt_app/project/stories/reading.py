"""Ranking stories and putting them into words."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tdt_app.document import from_timestamp
from tdt_app.engine.stories import describing
from tdt_app.engine.stories.ranking import Heat, heat
from tdt_app.engine.terms import Frequencies
from tdt_app.project.stories.types import Account, Story, TimelineEntry
from tdt_app.store import Database, documents, stories

T = TypeVar("T")

GROWING = 1.5  # a story's present rate over its earlier one
_HEADLINE_DOCUMENTS = 12
_DESCRIBED_DOCUMENTS = 40
_TIMELINE_DOCUMENTS = 2000
_HOST = re.compile(r"https?://(?:[^/@]*@)?(?:www\.)?([^/:?#]+)", re.IGNORECASE)


class Coverage:
    """Some documents as columns: their story, time and outlet."""

    def __init__(self, reports: stories.Reports) -> None:
        self._reports = reports
        self.row, self.story = np.array(reports.row, np.int64), np.array(reports.story, np.int64)
        self.time, self.backlog = np.array(reports.time, float), np.array(reports.backlog, bool)
        self.copy_of = np.array([-1 if row is None else row for row in reports.copy_of], np.int64)

    @cached_property
    def outlets(self) -> list[str]:
        return list(map(_outlet, self._reports.url, self._reports.source))

    @cached_property
    def outlet(self) -> NDArray[np.int64]:
        """The same, as numbers."""
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(name, len(numbers)) for name in self.outlets], np.int64)

    def heat(self) -> Heat:
        return heat(self.story, self.time, self.outlet, self.copy_of >= 0)

    def by_story(self) -> dict[int, NDArray[np.int64]]:
        """Places in the columns, oldest first."""
        order = np.lexsort((self.row, self.time, self.story))
        ids, starts = np.unique(self.story[order], return_index=True)
        return dict(zip(ids.tolist(), np.split(order, starts)[1:], strict=True))

    def originals(self, places: NDArray[np.int64]) -> NDArray[np.int64]:
        """Less the copies of others among them."""
        return places[~np.isin(self.copy_of[places], self.row[places])]


def listed(db: Database, ids: Sequence[int], growing: set[int]) -> list[Story]:
    coverage, marks = Coverage(stories.reports_of(db, ids)), stories.marks(db)
    places = coverage.by_story()
    ids = [id_ for id_ in ids if id_ in places]
    originals = {id_: coverage.originals(places[id_]) for id_ in ids}
    samples = (spread(coverage.row[originals[id_]].tolist(), _HEADLINE_DOCUMENTS) for id_ in ids)
    titles = describing.headlines([stories.leads(db, rows, 400) for rows in samples])
    return [
        Story(
            id_,
            (mark := marks.get(id_, stories.Mark(id_))).name or title,
            len(places[id_]),
            len(np.unique(coverage.outlet[originals[id_]])),
            from_timestamp(coverage.time[places[id_][0]]),
            from_timestamp(coverage.time[places[id_][-1]]),
            id_ in growing,
            mark.muted,
        )
        for id_, title in zip(ids, titles, strict=True)
    ]


def account(db: Database, story: Story, background: Frequencies) -> Account:
    coverage = Coverage(stories.reports_of(db, [story.id]))
    places = coverage.by_story()[story.id]
    rows = spread(coverage.row[coverage.originals(places)].tolist(), _DESCRIBED_DOCUMENTS)
    leads, fields = stories.leads(db, rows, describing.LEAD_CHARACTERS), documents.fields(db, rows)
    return Account(
        story,
        describing.key_terms(leads, background),
        [(sentence, fields[at].id or "") for at, sentence in describing.summary(leads, background)],
        dict(Counter(filter(None, coverage.outlets)).most_common()),
        _timeline(db, coverage, np.r_[places[:1], places[1:][1 - _TIMELINE_DOCUMENTS :]]),
    )


def spread(items: Sequence[T], count: int) -> list[T]:
    """So many at most, evenly from the first to the last."""
    return [items[at] for at in np.linspace(0, len(items) - 1, min(count, len(items))).round().astype(int)]


def _timeline(db: Database, coverage: Coverage, places: NDArray[np.int64]) -> list[TimelineEntry]:
    rows = coverage.row[places].tolist()
    reports = {
        row: TimelineEntry(
            fields.id or "", describing.caption(*lead), from_timestamp(coverage.time[at]), coverage.outlets[at]
        )
        for row, at, fields, lead in zip(
            rows, places, documents.fields(db, rows), stories.leads(db, rows, 400), strict=True
        )
    }
    copies: dict[int, list[TimelineEntry]] = {row: [] for row in rows}
    for row, original in sorted(zip(rows, coverage.copy_of[places].tolist(), strict=True)):
        if original in copies:
            copies[original].append(reports[row])
            del copies[row]
    return [replace(reports[row], copies=tuple(folded)) for row, folded in copies.items()]


def _outlet(url: str | None, source: str | None) -> str:
    """Who published a document: its site, or else the feed or file that it came in."""
    address = _HOST.match(url or "") or _HOST.match(source or "")
    return address[1].lower() if address else source or ""
