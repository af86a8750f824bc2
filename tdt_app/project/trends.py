"""`project.trends`: volume over time, with its bursts, trend and cycles, and who reports it."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from tdt_app.document import from_timestamp
from tdt_app.engine.trends import DAY, Cycle, Decomposition, decompose, expected_and_surprise, is_burst, period_edges
from tdt_app.project.documents.library import Library
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.stories.editing import resolve
from tdt_app.project.stories.reading import Coverage, spread
from tdt_app.store import documents, stories
from tdt_app.store.browse import Query

__all__ = ["Alert", "Cycle", "Decomposition", "Shares", "Trends", "Volume"]

_ALERT_HISTORY = 56  # days
_SAMPLE = 5000
_EARLIEST = datetime(1, 1, 2, tzinfo=UTC).timestamp()


@dataclass(frozen=True)
class Volume:
    """A value for each period of the local clock."""

    starts: list[datetime]
    step: timedelta
    counts: NDArray[np.int64]
    expected: NDArray[np.float64]  # from the earlier periods alone
    is_burst: NDArray[np.bool_]

    def decompose(self) -> Decomposition:
        """The Hilbert–Huang trend and cycles. A cycle's `length` is in steps."""
        return decompose(self.counts)


@dataclass(frozen=True)
class Shares:
    """Numbers of documents."""

    outlets: dict[str, int]  # by name, the busiest first; "" for those with none
    english: int  # and any other language but Chinese
    chinese: int


@dataclass(frozen=True)
class Alert:
    topic: str
    documents: int  # in the last 24 hours
    expected: float


class Trends:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._db = workspace, workspace.db
        self._spanned: tuple[int, tuple[float, float] | None] = 0, None

    def volume(self, *, topic: str | None = None, story: int | None = None, days: int | None = None) -> Volume:
        """Of a topic, a story, or with neither the whole project. Undated imports have no place in it.

        With `days`, only about so many up to its latest document.
        """
        story = None if story is None else resolve(self._db, story)
        return self.compare([Query(topic=topic, story=story)], days)[0]

    def compare(self, queries: Sequence[Query], days: int | None = None) -> list[Volume]:
        """The volume of what each query finds, all in the same periods."""
        each = [_clock_times(self._times(query)[0]) for query in queries]
        times = np.concatenate([np.zeros(0), *each])
        if not len(times) or (span := self._span()) is None:
            return [Volume([], timedelta(days=1), np.zeros(0, np.int64), np.zeros(0), np.zeros(0, bool)) for _ in each]
        first, last = _clock_times(np.array(span))
        cut = -np.inf if days is None else times.max() - days * DAY
        edges = period_edges(times[times >= cut], max(first, cut), last, len(each))
        starts = [from_timestamp(edge, zoneless=True) for edge in np.maximum(edges[:-1], _EARLIEST).tolist()]
        step, volumes = timedelta(seconds=edges[1] - edges[0]), []
        for counts in (np.histogram(own, edges)[0] for own in each):
            expected, chance = expected_and_surprise(counts)
            volumes.append(Volume(starts, step, counts, expected, is_burst(counts, expected, chance)))
        return volumes

    def shares(self, query: Query) -> Shares:
        """Of what a query finds; beyond 5,000 documents, of an even sample."""
        library = Library(self._workspace)
        rows = spread(library.find(query), _SAMPLE)
        chinese = library.count(Query("lang:zh", rows=tuple(rows)))
        outlets = Counter(Coverage(self._db, stories.reports(self._db, rows)).outlets)
        return Shares(dict(outlets.most_common()), len(rows) - chinese, chinese)

    def alerts(self) -> list[Alert]:
        """The topics, muted ones aside, with far more documents in the last 24 hours than their past would suggest.

        What was imported, or was already in a source when that was added, counts as past but never raises an alert.
        """
        now, span, alerts = time.time(), self._span(), []
        days = int(min(_ALERT_HISTORY, (now - span[0]) // DAY)) if span else 0
        edges = now - DAY * np.arange(days, -1, -1)
        for topic in self._workspace.teaching.topics() if days > 0 else ():
            if not topic.muted:
                times, is_backlog = self._times(Query(topic=topic.name, since=from_timestamp(edges[0])))
                counts, news = np.histogram(times, edges)[0], np.histogram(times[~is_backlog], edges)[0]
                expected, chance = expected_and_surprise(counts, news)
                if is_burst(news, expected, chance)[-1]:
                    alerts.append(Alert(topic.name, int(news[-1]), float(expected[-1])))
        return alerts

    def _span(self) -> tuple[float, float] | None:
        """When the project's documents begin and end. Only new rows are read."""
        (seen, span), count = self._spanned, documents.count(self._db)
        ends = [*(span or ()), *(stories.span(self._db, seen) or ())]
        self._spanned = count, (span := (min(ends), max(ends)) if ends else None)
        return span

    def _times(self, query: Query) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        times, backlog = stories.times(self._db, Library(self._workspace).find(query))
        return np.array(times, float), np.array(backlog, bool)


def _clock_times(times: NDArray[np.float64]) -> NDArray[np.float64]:
    """What the local clock read, counted like UTC, so that every day begins at a multiple of `DAY`."""
    hours, hour = np.unique(times // 3600 * 3600, return_inverse=True)
    offsets = [(from_timestamp(start).utcoffset() or timedelta()).total_seconds() for start in hours.tolist()]
    return times + np.array(offsets)[hour]
