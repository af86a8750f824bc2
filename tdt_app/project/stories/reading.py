"""Ranking stories and putting them into words."""

import re
from bisect import bisect_right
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
from tdt_app.engine.stories.summaries import summary
from tdt_app.engine.terms import Frequencies
from tdt_app.language import current_language
from tdt_app.project.documents.captions import Outlets, headline
from tdt_app.project.routing import excerpts
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.stories.types import Account, Story, TimelineEntry
from tdt_app.store import Database, documents, stories

T = TypeVar("T")

_HEADLINE_DOCUMENTS = 12
_DESCRIBED_DOCUMENTS = 40
_TIMELINE_DOCUMENTS = 2000
_HAN = re.compile("[\u3400-\u9fff]")


class Coverage:
    """Some documents as columns: their story, time and outlet."""

    def __init__(self, db: Database, reports: stories.Reports) -> None:
        self._outlets = Outlets(db)
        self._origins = reports.url, reports.source, reports.stated_outlet
        self.row, self.story = np.array(reports.row, np.int64), np.array(reports.story, np.int64)
        self.time, self.backlog = np.array(reports.time, float), np.array(reports.backlog, bool)
        self.is_dated = np.array(reports.is_dated, bool)
        self.copy_of = np.array([-1 if row is None else row for row in reports.copy_of], np.int64)

    @cached_property
    def outlets(self) -> list[str]:
        """Their names."""
        return list(map(self._outlets.name, *self._origins))

    @cached_property
    def outlet(self) -> NDArray[np.int64]:
        """A number for each independent outlet."""
        numbers: dict[str, int] = {}
        identities = map(self._outlets.identity, *self._origins)
        return np.array([numbers.setdefault(identity, len(numbers)) for identity in identities], np.int64)

    def heat(self) -> Heat:
        return heat(self.story, np.where(self.is_dated, self.time, np.nan), self.outlet, self.copy_of >= 0)

    def by_story(self) -> dict[int, NDArray[np.int64]]:
        """Places in the columns, oldest first."""
        order = np.lexsort((self.row, self.time, self.story))
        ids, starts = np.unique(self.story[order], return_index=True)
        return dict(zip(ids.tolist(), np.split(order, starts)[1:], strict=True))

    def originals(self, places: NDArray[np.int64]) -> NDArray[np.int64]:
        """Less the copies of others among them."""
        return places[~np.isin(self.copy_of[places], self.row[places])]


def listed(db: Database, ids: Sequence[int], growing: set[int]) -> list[Story]:
    coverage, marks = Coverage(db, stories.reports_of(db, ids)), stories.marks(db)
    places, last_read = coverage.by_story(), stories.last_read(db, ids)
    ids = [id_ for id_ in ids if id_ in places]
    originals = {id_: coverage.originals(places[id_]) for id_ in ids}
    samples = (_sample(db, coverage.row[originals[id_]].tolist(), _HEADLINE_DOCUMENTS) for id_ in ids)
    titles = describing.headlines([list(sample.values()) for sample in samples])
    topics: dict[int, tuple[str, ...]] = dict.fromkeys(ids, ())
    for id_, topic, routed in stories.routed_counts(db, ids):
        if 2 * routed >= len(places[id_]):
            topics[id_] += (topic,)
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
            int((coverage.row[places[id_]] > last_read[id_]).sum()) if id_ in last_read else None,
            topics[id_],
        )
        for id_, title in zip(ids, titles, strict=True)
    ]


def account(workspace: Workspace, story: Story, background: Frequencies) -> Account:
    db = workspace.db
    coverage = Coverage(db, stories.reports_of(db, [story.id]))
    places, last_row = coverage.by_story()[story.id], int(coverage.row.max())
    last_read = stories.last_read(db, [story.id]).get(story.id, last_row)
    sample = _quotable(workspace, coverage.row[coverage.originals(places)].tolist(), _DESCRIBED_DOCUMENTS)
    return Account(
        story,
        describing.key_terms(list(sample.values()), background),
        _cited(db, list(sample), summary(list(sample.values()), background)),
        news(workspace, story.id, last_read, background),
        last_row,
        dict(Counter(filter(None, coverage.outlets)).most_common()),
        _timeline(db, coverage, np.r_[places[:1], places[1:][1 - _TIMELINE_DOCUMENTS :]], last_read),
    )


def news(
    workspace: Workspace, story: int, after_row: int, background: Frequencies, count: int = 2, told: str = ""
) -> list[tuple[str, str]]:
    """What a story's documents after this row add to the earlier ones. Near-duplicates count: one may be a denial."""
    db = workspace.db
    rows = stories.members(db, story)
    old, new = rows[: (cut := bisect_right(rows, after_row))], rows[cut:]
    if not new:
        return []
    fresh, known = (_quotable(workspace, part, _DESCRIBED_DOCUMENTS // 2) for part in (new, old))
    return _cited(
        db, list(fresh), summary(list(fresh.values()), background, count, [*known.values(), ("", f"{told}.")])
    )


def spread(items: Sequence[T], count: int) -> list[T]:
    """So many at most, evenly from the first to the last."""
    return [items[at] for at in np.linspace(0, len(items) - 1, min(count, len(items))).round().astype(int)]


def _sample(db: Database, rows: list[int], count: int) -> dict[int, tuple[str, str]]:
    """By row, the titles and openings of some of these documents: in the reader's language if any is, mostly recent."""
    recent = 2 * count
    rows = spread(rows[:-recent], count) + rows[-recent:]
    leads = dict(zip(rows, stories.leads(db, rows, 400), strict=True))
    wants_chinese = current_language().startswith("zh")
    rows = [row for row, lead in leads.items() if is_chinese(*lead) == wants_chinese] or rows
    return {row: leads[row] for row in spread(rows, count)}


def _quotable(workspace: Workspace, rows: list[int], count: int) -> dict[int, tuple[str, str]]:
    """Such a sample, in which a long document is the passage that puts it in a topic."""
    rows = list(_sample(workspace.db, rows, count))
    return dict(zip(rows, excerpts.leads(workspace, rows, describing.LEAD_CHARACTERS), strict=True))


def is_chinese(title: str, text: str) -> bool:
    opening = (title or text)[:100]
    return 4 * len(_HAN.findall(opening)) > len(opening)


def _cited(db: Database, rows: list[int], sentences: list[tuple[int, str]]) -> list[tuple[str, str]]:
    fields = documents.fields(db, [rows[at] for at, _ in sentences])
    return [(sentence, each.id or "") for (_, sentence), each in zip(sentences, fields, strict=True)]


def _timeline(db: Database, coverage: Coverage, places: NDArray[np.int64], last_read: int) -> list[TimelineEntry]:
    rows = coverage.row[places].tolist()
    reports = {
        row: TimelineEntry(
            fields.id or "",
            headline(*lead),
            from_timestamp(coverage.time[at]),
            coverage.outlets[at],
            row > last_read,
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
