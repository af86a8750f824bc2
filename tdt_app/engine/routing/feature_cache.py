"""The vectors that fitting works on: a bounded sample of the collection, and the documents that have verdicts.

Each language has a vectoriser and a sample of its own, so a document is only ever weighed against others in its
language. That is why a topic cannot learn a language in place of its subject. Only the embedding is shared.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.embedding import embed
from tdt_app.engine.routing.contract import Collection
from tdt_app.engine.routing.hashing import uniform_hash
from tdt_app.engine.routing.labels import TopicLabels
from tdt_app.engine.routing.vectoriser import Vectoriser
from tdt_app.engine.routing.vectors import Floats, Rows, Vectors
from tdt_app.engine.terms import LANGUAGES, Bags, languages

_SAMPLE = 6144
_SAMPLE_ENTRIES = 2_000_000
_RECENT = 1536  # the newest documents are always sampled, since they tell most of what is coming
_READ_AT_ONCE = 512
_MOSTLY_JUDGED = 0.9
_BYTES = 160 << 20
_CENTRE_PSEUDO_COUNT = 20
_OWN_CENTRE = 0.75  # of the way to a language's own mean embedding, which may be that of its only subject
_SHRINKAGE = 0.5  # of the embeddings' mean variance, added to each variance before whitening


def horizon_of(documents: int) -> int:
    """How many of the documents the filter learns its background from. It moves in steps of a seventh."""
    horizon = 0
    while (further := horizon + max(1, horizon // 7)) <= documents:
        horizon = further
    return horizon


def needs_lsa(horizon: int, by_topic: Iterable[TopicLabels]) -> bool:
    """Latent components carry what the unjudged documents know, and help to refuse subjects that no label has shown.

    So only a fully labelled, fair sample does without.
    """
    return any(labels.fair_labels < _MOSTLY_JUDGED * horizon for labels in by_topic)


def is_sampled(rows: Rows, horizon: int) -> NDArray[np.bool_]:
    """Which of these rows the background is drawn from."""
    older = horizon - _RECENT
    is_drawn = horizon <= _SAMPLE or (rows >= older) | (uniform_hash(rows) < (_SAMPLE - _RECENT) / older)
    return (rows < horizon) & is_drawn


def by_language(bags: Bags) -> list[tuple[Rows, Bags]]:
    """For each language, which of the documents are in it, and their bags."""
    spoken = languages(bags)
    parts = [np.flatnonzero(spoken == language) for language in LANGUAGES]
    return [(rows, bags if len(rows) == len(bags) else bags.take(rows)) for rows in parts]


class Keywords(NamedTuple):
    """A topic's keywords. Without any, there are no places and the embedding is zero."""

    places: list[Rows]  # by language
    embedding: Floats  # not centred, since it is no document


class LanguageCache:
    """One language's vectors. A *place* is a row of `vectors`; the sample has the first places."""

    def __init__(self, vectoriser: Vectoriser, sample_rows: Rows, sample: Bags) -> None:
        self.vectoriser, self.sample_rows = vectoriser, sample_rows
        self.vectors = vectoriser.vectors(sample)
        self.used = len(sample)
        self.frequencies = np.abs(self.vectors.signs(np.arange(len(sample)), vectoriser.width))  # by column
        self.lsa = slice(0, len(vectoriser.lsa_centre))  # of the dense part
        self.embedding = slice(self.lsa.stop, None)
        variances = (self.vectors.dense[:, self.lsa] ** 2).sum(0) + 1e-6
        self.fineness = 1 / (2 * len(variances) * variances / max(variances.sum(), 1e-6) + 1)  # by dimension

    @property
    def embeddings(self) -> Floats:
        """Centred on the language's mean, by place."""
        return self.vectors.dense[:, self.embedding]

    @property
    def bytes(self) -> int:
        return 8 * int(self.vectors.indptr[self.used]) + 4 * self.used * self.vectoriser.dimensions

    def append(self, bags: Bags) -> Rows:
        """The places given to these documents."""
        new, old = self.vectoriser.vectors(bags), self.vectors
        first, entries = self.used, int(old.indptr[self.used])
        self.vectors = Vectors(
            _written(old.indptr, first + 1, new.indptr[1:] + entries),
            _written(old.columns, entries, new.columns),
            _written(old.values, entries, new.values),
            _written(old.dense, first, new.dense),
        )
        self.used += len(bags)
        return np.arange(first, self.used)


class FeatureCache:
    """Vectors of documents, each made once."""

    def __init__(
        self, collection: Collection, horizon: int, with_lsa: bool, vectorisers: Sequence[Vectoriser] = ()
    ) -> None:
        rows, sample = _sample(collection, horizon)
        parts = by_language(replace(sample, embeddings=(embeddings := embed(sample))))
        overall = embeddings.sum(0) / (len(sample) + _CENTRE_PSEUDO_COUNT)
        self.languages: list[LanguageCache] = []
        self._language_of_row, self._place_of_row = np.zeros(len(collection), np.uint8), np.full(len(collection), -1)
        for language, (own, bags) in enumerate(parts):
            offset = (embed(bags).sum(0) - len(own) * overall) / (len(own) + _CENTRE_PSEUDO_COUNT)
            centre = overall + _OWN_CENTRE * offset
            vectoriser = vectorisers[language] if vectorisers else Vectoriser.fit(bags, centre, with_lsa)
            self.languages.append(LanguageCache(vectoriser, rows[own], bags))
            self._language_of_row[rows[own]], self._place_of_row[rows[own]] = language, np.arange(len(own))
        self._keywords: dict[str, Keywords] = {}
        self._revisions = len(collection.revised)
        self.size, self.typical_length = len(sample), len(sample.terms) / max(len(sample), 1)

        centred = np.vstack([cache.embeddings for cache in self.languages])
        evenly = np.eye(centred.shape[1], dtype=np.float32) / centred.shape[1]
        self.covariance = (centred.T @ centred + 50 * evenly) / (len(centred) + 50)  # of the embeddings
        self.whitening = np.linalg.inv(self.covariance + _SHRINKAGE * evenly) / len(evenly)

    def places(self, collection: Collection, rows: Rows) -> tuple[NDArray[np.uint8], Rows]:
        """The language of each of these distinct rows and its place there, after fetching those that were not here."""
        if (needed := max(len(collection), rows.max(initial=0) + 1)) > len(self._place_of_row):
            self._place_of_row = np.append(self._place_of_row, np.full(needed, -1))
            self._language_of_row = np.append(self._language_of_row, np.zeros(needed, np.uint8))
        revised = collection.revised  # none is in the sample, whose revision calls for a new cache
        self._place_of_row[revised[self._revisions :]], self._revisions = -1, len(revised)
        missing = rows[self._place_of_row[rows] < 0]
        for start in range(0, len(missing), 4 * _READ_AT_ONCE):
            part = missing[start : start + 4 * _READ_AT_ONCE]
            for language, (own, bags) in enumerate(by_language(collection.bags(part))):
                self._language_of_row[part[own]] = language
                self._place_of_row[part[own]] = self.languages[language].append(bags)
        return self._language_of_row[rows], self._place_of_row[rows]

    def keywords(self, collection: Collection, text: str) -> Keywords:
        if not text:
            nowhere = [np.zeros(0, np.int64)] * len(self.languages)
            return Keywords(nowhere, np.zeros(len(self.covariance), np.float32))
        if text not in self._keywords:
            bag = collection.encode([text])
            places = [cache.append(bag) for cache in self.languages]
            self._keywords[text] = Keywords(places, embed(bag)[0])
        return self._keywords[text]

    @property
    def is_full(self) -> bool:
        return sum(cache.bytes for cache in self.languages) > _BYTES

    def make_room(self) -> None:
        """If full, forget all but the sample. Places given out before are then void."""
        if self.is_full:
            self._keywords, self._place_of_row[:] = {}, -1
            for cache in self.languages:
                cache.used = len(cache.sample_rows)
                self._place_of_row[cache.sample_rows] = np.arange(cache.used)


def _sample(collection: Collection, horizon: int) -> tuple[Rows, Bags]:
    """In shuffled order, so that any leading part is a sample too. Deleted and empty documents are left out."""
    rows = np.flatnonzero(is_sampled(np.arange(horizon), horizon))
    rows = rows[np.argsort(uniform_hash(rows + (1 << 40)))]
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
