"""A topic's labels, cut down to a bounded size, divided by language and placed in the feature cache."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.routing.contract import Collection
from tdt_app.engine.routing.feature_cache import FeatureCache, Keywords
from tdt_app.engine.routing.hashing import uniform_hash
from tdt_app.engine.routing.labels import TopicLabels
from tdt_app.engine.routing.vectors import Rows

MOST_EXAMPLES = 400  # in a mean, which gains nothing from more
_MOST_VERDICTS = 16_000
_MOST_TERMS = 6_000_000


@dataclass(frozen=True)
class Verdicts:
    """A topic's verdicts in one language, in order of row."""

    used: Rows  # which of the topic's verdicts; the next four go with these
    places: Rows
    relevant: NDArray[np.bool_]
    complete: NDArray[np.bool_]
    shares: NDArray[np.float64]  # how many verdicts each stands for
    keywords: Rows  # the place of the topic's keywords, if it has any
    is_judged: NDArray[np.bool_]  # for each document of the language's sample
    is_example: NDArray[np.bool_]


@dataclass(frozen=True)
class TrainingSet:
    labels: TopicLabels
    languages: list[Verdicts]
    keywords: Keywords

    @staticmethod
    def gather(cache: FeatureCache, collection: Collection, labels: TopicLabels) -> TrainingSet:
        most = int(np.clip(_MOST_TERMS / (cache.typical_length + 1), 2 * MOST_EXAMPLES, _MOST_VERDICTS))
        used, shares = np.arange(len(labels.rows)), np.ones(len(labels.rows))
        if len(used) > most:
            # A rare topic keeps its examples, and the latest single verdicts all count.
            rates = np.full(len(used), _rate(len(used), most))
            rates[labels.relevant] = max(rates[0], _rate(int(labels.relevant.sum()), 2 * MOST_EXAMPLES))
            rates[np.flatnonzero(~labels.complete)[-most // 2 :]] = 1
            used = np.flatnonzero(uniform_hash(labels.rows) < rates)
            shares = 1 / rates[used]
        spoken, places = cache.places(collection, labels.rows[used])
        keywords = cache.keywords(collection, labels.seed)
        said = np.zeros(max(len(collection), labels.rows.max(initial=0) + 1), np.int8)
        said[labels.rows] = 1 + labels.relevant.view(np.int8)
        languages = []
        for language, part in enumerate(cache.languages):
            own, sampled = np.flatnonzero(spoken == language), said[part.sample_rows]
            kept = used[own]
            words = labels.relevant[kept], labels.complete[kept]
            languages.append(
                Verdicts(kept, places[own], *words, shares[own], keywords.places[language], sampled > 0, sampled > 1)
            )
        return TrainingSet(labels, languages, keywords)


def _rate(count: int, most: int) -> float:
    """The share to keep. It is a power of two, so that one more verdict seldom changes the choice."""
    return 0.5 ** max(0, np.ceil(np.log2(max(count, 1) / most)))
