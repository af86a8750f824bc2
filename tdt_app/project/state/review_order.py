"""The order in which to read a topic's unjudged documents. No filter is fitted for it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.routing.labels import TopicLabels
from tdt_app.engine.terms import Bags, spaced, wording
from tdt_app.project.state.teaching import Teaching
from tdt_app.project.state.term_cache import TermCache
from tdt_app.store import Database, documents, search
from tdt_app.store import quality as stored

if TYPE_CHECKING:
    from tdt_app.engine.review.ranker import Ranker, Ranking

_LATEST_READ = 2000
_EXAMPLES, _CHARACTERS = 100, 3000  # the latest examples, and how much of each, that telling words are taken from
_WORDS = 32
_NEW_TOPIC = 30  # with fewer verdicts than this, all of them yes, nothing shows where a topic ends


class ReviewOrder:
    def __init__(self, db: Database, terms: TermCache, teaching: Teaching) -> None:
        self._db, self._terms, self._teaching = db, terms, teaching
        self._lock = threading.Lock()
        self._ranker: tuple[int, Ranker] | None = None

    def ranking(self, topic: str) -> Ranking:
        return self._ranking(*self._labels_of(topic))

    def suggestions(self, topic: str) -> NDArray[np.int64]:
        """The ranking's rows. For a new topic the first ten include near misses, to give it a no to learn from."""
        from tdt_app.engine.review.turns import with_near_misses

        number, labels = self._labels_of(topic)
        rows = self._ranking(number, labels).rows
        return with_near_misses(rows) if labels.relevant.all() and len(labels.rows) < _NEW_TOPIC else rows

    def _labels_of(self, name: str) -> tuple[int, TopicLabels]:
        """A topic with neither keywords nor an example goes by its name."""
        topic, labels = self._teaching.taught(name)
        return topic.id, labels if labels.teaches else replace(labels, seed=topic.name)

    def _ranking(self, topic: int, labels: TopicLabels) -> Ranking:
        from tdt_app.engine.review.ranker import Ranker  # SciPy would slow the start of every command

        db, terms = self._db, self._terms
        retired, read = documents.retired(db), np.array(stored.latest_read(db, topic, _LATEST_READ), np.int64)
        with self._lock:
            present = np.ones(documents.count(db), bool)
            present[retired] = False
            if self._ranker is None or self._ranker[0] != terms.edition:
                self._ranker = terms.edition, Ranker(partial(terms.bags, keep=False), terms.encode)
            return self._ranker[1].ranking(topic, labels, read, present, partial(self._mentions, labels, len(present)))

    def _mentions(self, labels: TopicLabels, count: int, weigh: Callable[[Bags], NDArray]) -> NDArray[np.float32]:
        """For every row, the weight of the topic's telling words in it. The word index knows that without reading."""
        examples = documents.texts(self._db, labels.rows[labels.relevant][-_EXAMPLES:].tolist())
        text = "\n\n".join([labels.seed, *(f"{title}\n\n{text[:_CHARACTERS]}" for title, text in examples)])
        bag, mentions = self._terms.encode([text]), np.zeros(count, np.float32)
        weights = zip(bag.terms.tolist(), weigh(bag).tolist(), strict=True)
        for word, weight in wording([text], {term: weight for term, weight in weights if weight > 0}, _WORDS):
            mentions[search.rows_with(self._db, spaced(word), count)] += weight
        return mentions
