"""The documents that fitting works on: a bounded sample of the collection, and those that have verdicts."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.routing.contract import Collection
from tdt_app.engine.routing.labels import Lesson
from tdt_app.engine.routing.space import Space
from tdt_app.engine.routing.vectors import Floats, Rows, Vectors
from tdt_app.engine.terms import Bags

_SAMPLE = 6144
_SAMPLE_ENTRIES = 2_000_000
_RECENT = 1536  # the newest documents are always sampled, since they tell most of what is coming
_READ_AT_ONCE = 512
_MOSTLY_JUDGED = 0.9
_BYTES = 160 << 20


def horizon_of(documents: int) -> int:
    """How many of the documents the filter learns its background from. It moves in steps of a seventh."""
    horizon = 0
    while (further := horizon + max(1, horizon // 7)) <= documents:
        horizon = further
    return horizon


def needs_components(horizon: int, lessons: Iterable[Lesson]) -> bool:
    """Principal components carry what the unjudged documents know, and help to refuse subjects that no label has shown.

    So only a fully labelled, fair sample does without.
    """
    return any(lesson.fair_labels < _MOSTLY_JUDGED * horizon for lesson in lessons)


def is_sampled(rows: Rows, horizon: int) -> NDArray[np.bool_]:
    """Which of these rows the background is drawn from."""
    older = horizon - _RECENT
    is_drawn = horizon <= _SAMPLE or (rows >= older) | (lots(rows) < (_SAMPLE - _RECENT) / older)
    return (rows < horizon) & is_drawn


def lots(rows: Rows) -> NDArray[np.float64]:
    """A number from 0 to 1 for each row, as if at random but the same every time."""
    mixed = (rows.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return ((mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93) >> np.uint64(11)) / 2.0**53


class SampleTerms(NamedTuple):
    """What the sample says of each column."""

    mean: Floats
    frequency: Floats  # how many documents have it
    rarity: Floats
    naming: Floats
    known: int  # the columns from here on are spare
    documents: int

    @staticmethod
    def of(space: Space, sample: Vectors) -> "SampleTerms":
        size = len(sample.indptr) - 1
        mean = sample.total(np.arange(size), np.full(size, 1 / (size + 10)), space.width)
        frequency = size * sample.presence(np.arange(size), space.width)
        return SampleTerms(mean, frequency, space.rarity(), space.naming(), len(space.terms), size)


class Workbench:
    """Vectors of documents, each made once. A *place* is a row of `vectors`; the sample has the first places."""

    def __init__(self, collection: Collection, horizon: int, reduce: bool, space: Space | None = None) -> None:
        self.sample_rows, sample = _sample(collection, horizon)
        self.space = space or Space.of(sample, reduce)
        self.vectors = self.space.vectors(sample)
        self._used = size = len(sample)
        self._place_of_row = np.full(len(collection), -1)
        self._place_of_row[self.sample_rows] = np.arange(size)
        self._place_of_text: dict[str, int] = {}
        self._revisions = len(collection.revised)
        self.terms = SampleTerms.of(self.space, self.vectors)
        variances = (self.vectors.dense**2).sum(0) + 1e-6
        self.fineness = 1 / (2 * len(variances) * variances / max(variances.sum(), 1e-6) + 1)  # by dimension
        self.typical_length = len(sample.terms) / max(size, 1)

    def places(self, collection: Collection, rows: Rows) -> Rows:
        """Where these distinct rows are, after fetching those that were not here."""
        if len(collection) > len(self._place_of_row):
            self._place_of_row = np.append(self._place_of_row, np.full(len(collection), -1))
        revised = collection.revised  # none is in the sample, whose revision calls for a new workbench
        self._place_of_row[revised[self._revisions :]], self._revisions = -1, len(revised)
        missing = rows[self._place_of_row[rows] < 0]
        for start in range(0, len(missing), 4 * _READ_AT_ONCE):
            part = missing[start : start + 4 * _READ_AT_ONCE]
            self._place_of_row[part] = self._append(collection.bags(part))
        return self._place_of_row[rows]

    def place_of_text(self, collection: Collection, text: str) -> int:
        if text not in self._place_of_text:
            self._place_of_text[text] = int(self._append(collection.encode([text]))[0])
        return self._place_of_text[text]

    @property
    def is_full(self) -> bool:
        return 8 * self.vectors.indptr[self._used] + 4 * self._used * self.space.dimensions > _BYTES

    def make_room(self) -> None:
        """If full, forget all but the sample. Places given out before are then void."""
        if self.is_full:
            self._used, self._place_of_text = len(self.sample_rows), {}
            self._place_of_row[self._place_of_row >= self._used] = -1

    def _append(self, bags: Bags) -> Rows:
        new, old = self.space.vectors(bags), self.vectors
        first, entries = self._used, int(old.indptr[self._used])
        self.vectors = Vectors(
            _written(old.indptr, first + 1, new.indptr[1:] + entries),
            _written(old.columns, entries, new.columns),
            _written(old.values, entries, new.values),
            _written(old.dense, first, new.dense),
        )
        self._used += len(bags)
        return np.arange(first, self._used)


def _sample(collection: Collection, horizon: int) -> tuple[Rows, Bags]:
    """In shuffled order, so that any leading part is a sample too. Deleted and empty documents are left out."""
    rows = np.flatnonzero(is_sampled(np.arange(horizon), horizon))
    rows = rows[np.argsort(lots(rows + (1 << 40)))]
    parts: list[Bags] = []
    for start in range(0, len(rows), _READ_AT_ONCE):
        parts.append(collection.bags(rows[start : start + _READ_AT_ONCE]))
        if sum(len(part.terms) for part in parts) > _SAMPLE_ENTRIES:
            break
    bags = Bags.stack(parts) if parts else collection.encode([""])
    kept = np.flatnonzero(np.diff(bags.indptr))
    return rows[kept], bags if len(kept) == len(bags) else bags.take(kept)


def _written(array: NDArray, start: int, part: NDArray) -> NDArray:
    """The array with `part` written from `start` on, moved to a larger one if need be."""
    stop = start + len(part)
    if stop > len(array):
        larger = np.empty((stop + stop // 2, *array.shape[1:]), array.dtype)
        larger[:start] = array[:start]
        array = larger
    array[start:stop] = part
    return array
