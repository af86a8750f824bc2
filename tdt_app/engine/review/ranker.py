"""Ranks a collection for one topic after another. It is apart from the routing filter, which it never waits for."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.parallel import parallel_map
from tdt_app.engine.quality.audit import GOLDEN
from tdt_app.engine.review import shortlist, turns
from tdt_app.engine.review.pool import Floats, Pool, Rows
from tdt_app.engine.review.profile import Profile, fit_profile
from tdt_app.engine.routing.labels import TopicLabels
from tdt_app.engine.terms import Bags

WHOLE = 20_000  # a collection up to this size is held whole
TYPICAL = 3000  # of a larger one: an even sample, held beside the shortlist
_MOST_VERDICTS = 2000  # of each kind
_READ_AT_ONCE = 2000

# Takes a function that weighs a bag's terms, and guesses every row's score without reading the texts.
RoughScorer = Callable[[Callable[[Bags], Floats]], Floats]


class Ranking(NamedTuple):
    rows: Rows  # all that are unjudged, best to read first
    pool: Pool | None = None
    places: Rows = np.zeros(0, np.int64)  # the places in the pool of the first `rows`; the others are outside it
    read: Rows = np.zeros(0, np.int64)  # the places of the judged rows, in order of reading
    finds: NDArray[np.bool_] = np.zeros(0, bool)  # the verdicts on those

    def untried(self, among: Rows) -> Rows:
        """Among these rows, those to read before each language and part has been tried."""
        if (pool := self.pool) is None:
            return self.rows[:0]
        places = self.places[np.isin(pool.rows[self.places], among)]
        languages, parts = pool.vectors.languages, pool.parts
        due = turns.untried(languages[places], parts[places], (languages[self.read], parts[self.read]), self.finds)
        return pool.rows[places[due]]


class Ranker:
    """One thread at a time uses it, and only for as long as no stored text changes."""

    def __init__(self, bags: Callable[[Rows], Bags], encode: Callable[[list[str]], Bags]) -> None:
        """`bags` gives the terms of stored rows, and `encode` those of a topic's keywords."""
        self._bags, self._encode = bags, encode
        self._pool: tuple[str | None, Pool] | None = None
        self._shortlist = -1, shortlist.Shortlist()  # of the last topic

    def ranking(
        self, topic: int, labels: TopicLabels, read: Rows, present: NDArray[np.bool_], rough_scores: RoughScorer
    ) -> Ranking:
        """Ranks the unjudged rows that are `present`. `read` has the judged ones, in order of reading."""
        documents, is_open = len(present), present.copy()
        is_open[labels.rows] = False
        if not is_open.any():
            return Ranking(np.flatnonzero(is_open))
        keywords = self._encode([labels.seed] if labels.seed else [])
        if documents <= WHOLE:
            everything = np.arange(documents)
            pool, stale = self._held(everything, everything, None, keywords), np.zeros(documents, np.float32)
        else:
            pool, stale = self._swept(topic, labels, keywords, documents, rough_scores), self._shortlist[1].scores
        scores = _profile(pool, labels, keywords).scores(pool.vectors, pool.blending)
        places = np.flatnonzero(is_open[pool.rows] & ~pool.is_empty)
        places = places[np.argsort(-scores[places], kind="stable")]
        read, languages = read[np.isin(read, labels.rows)], pool.vectors.languages
        # Imported labels were never read in any order. They count as the oldest, with the examples last.
        imported = np.setdiff1d(labels.rows[np.argsort(labels.relevant, kind="stable")], read, assume_unique=True)
        judged = pool.places(np.r_[imported, read])
        finds = labels.relevant[np.searchsorted(labels.rows, pool.rows[judged])]
        places = places[turns.languages_in_turn(languages[places], pool.language_shares, languages[judged], finds)]
        first_read = len(pool.places(imported))
        judged, finds = judged[first_read:], finds[first_read:]
        wordless = np.flatnonzero(is_open[pool.rows] & pool.is_empty)
        places = np.insert(places, min(turns.turn_of_the_wordless(documents, finds), len(places)), wordless)
        is_open[pool.rows[places]] = False
        rest = np.flatnonzero(is_open)
        return Ranking(
            np.r_[pool.rows[places], rest[np.argsort(-stale[rest], kind="stable")]], pool, places, judged, finds
        )

    def _swept(
        self, topic: int, labels: TopicLabels, keywords: Bags, documents: int, rough_scores: RoughScorer
    ) -> Pool:
        """A pool of a large collection, after one more step of the sweep if any is due."""
        if self._shortlist[0] != topic:
            self._shortlist = topic, shortlist.Shortlist()
        listed, taught = self._shortlist[1], labels.rows[_thinned(labels)]
        rounded = 2 ** (np.ceil(8 * np.log2(documents)) / 8)  # so that the sample seldom changes
        typical = np.flatnonzero(np.arange(documents) * GOLDEN % 1 < TYPICAL / rounded)

        def held() -> Pool:
            return self._held(np.unique(np.r_[typical, taught, listed.rows]), typical, labels.seed, keywords)

        pool = held()
        profile = _profile(pool, labels, keywords)

        def score(rows: Rows) -> tuple[Floats, NDArray[np.uint8]]:
            vectors = pool.vectorise(self._bags(rows))
            return profile.scores(vectors), vectors.languages

        due = listed.due(
            documents, labels.rows, lambda: rough_scores(lambda bag: profile.terms[pool.column_of[bag.terms]])
        )
        if not len(due):
            return pool
        scores, languages = zip(*parallel_map(score, np.array_split(due, len(due) // _READ_AT_ONCE + 1)), strict=True)
        listed.update(due, np.concatenate(scores), np.concatenate(languages), labels.rows, pool.language_shares)
        return held()

    def _held(self, rows: Rows, typical: Rows, seed: str | None, keywords: Bags) -> Pool:
        """A pool with at least these rows. One of the whole collection, with no `seed`, serves every topic."""
        if self._pool is None or self._pool[0] != seed or len(self._pool[1].places(rows)) < len(rows):
            self._pool = seed, Pool(rows, self._bags(rows), np.isin(rows, typical), keywords)
        return self._pool[1]


def _thinned(labels: TopicLabels) -> Rows:
    """Positions among the topic's verdicts. A verdict that is left out stays out as more come."""
    order = np.argsort(labels.rows * GOLDEN % 1)
    return np.sort(
        np.r_[order[labels.relevant[order]][:_MOST_VERDICTS], order[~labels.relevant[order]][:_MOST_VERDICTS]]
    )


def _profile(pool: Pool, labels: TopicLabels, keywords: Bags) -> Profile:
    used = _thinned(labels)
    return fit_profile(
        pool, pool.places(labels.rows[used]), labels.relevant[used], pool.vectorise(keywords, centred=False)
    )
