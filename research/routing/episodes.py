"""A simulated project, and the record of one moment in it: what the meta-model is told, and what it should answer."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from research.routing.variations import Corpus
from tdt_app.engine.routing import exclusion
from tdt_app.engine.routing.contract import Collection
from tdt_app.engine.routing.feature_cache import FeatureCache, by_language, horizon_of, needs_lsa
from tdt_app.engine.routing.labels import TopicLabels
from tdt_app.engine.routing.meta_model import Curve, MetaModel, Network, curves, log_odds, squashed
from tdt_app.engine.routing.scorers import SCORERS, BaseScorers, Scores, fit_scorers
from tdt_app.engine.routing.topic_model import Evidence
from tdt_app.engine.routing.training_set import TrainingSet
from tdt_app.engine.terms import Bags, languages

# A decent ranking that needs no fitted constants.
_ROUGH = {"terms_svm": 1.5, "terms_own": 0.4, "terms_keywords": 0.4, "terms_rejected": -0.2, "lsa_feedback": 0.3}
_ROUGH |= {"embedding_examples": 1.2, "embedding_keywords": 1.2, "embedding_feedback": 0.3}
ROUGH_BLEND = np.array([_ROUGH.get(name, 0) for name in SCORERS], np.float32)


class Episode(NamedTuple):
    topics: list[Evidence]
    exclusion: exclusion.Exclusion
    scores: np.ndarray  # documents × topics × scorers, standardised
    languages: np.ndarray  # by document
    gold: np.ndarray  # documents × topics
    stands_for: np.ndarray  # by document: how many like it were left out of the record

    def rough(self) -> np.ndarray:
        return self.scores @ ROUGH_BLEND

    def blended(self, network: Network) -> tuple[np.ndarray, list[list[dict]]]:
        """Documents × topics of squashed scores, and the calibration's features by topic and language."""
        shares, bends, features = zip(*(topic.blended(network) for topic in self.topics), strict=True)
        scores = np.einsum("dtk,tdk->dt", self.scores, np.array(shares)[:, self.languages])
        company = [dict(zip(exclusion.FEATURES, row, strict=True)) for row in self.exclusion.features]
        named = [[own | shared for own in both] for both, shared in zip(features, company, strict=True)]
        return squashed(scores, np.array(bends).T[self.languages]), named

    def lead(self, meta: MetaModel) -> np.ndarray:
        """Documents × topics: by how much, in log-odds, the filter accepts."""
        scores, features = self.blended(meta.blend)
        inputs = np.array([[meta.calibration.vector(own) for own in both] for both in features])
        odds, bar, _ = decided(meta.calibration, inputs, scores, self.languages, *self.exclusion[:2], np)
        return odds - bar

    def compact(self, kept: np.ndarray, stands_for: np.ndarray) -> "Episode":
        """With only these documents, in half precision."""

        def halved(part: np.ndarray) -> np.ndarray:
            return part.clip(-6e4, 6e4).astype(np.float16) if part.ndim > 1 else part

        topics = [topic._replace(scores=[Scores(*map(halved, own)) for own in topic.scores]) for topic in self.topics]
        return Episode(
            topics, self.exclusion, halved(self.scores[kept]), self.languages[kept], self.gold[kept], stands_for
        )


def decided(network: Network, features, scores, spoken, exclusive, separate, xp) -> tuple:
    """The log-odds, documents × topics; those at each topic's threshold; and the gain that they were made with.

    `features` is topics × languages × inputs.
    """
    shape, threshold = curves(network, features, xp)
    own = Curve(*(xp.where(spoken[:, None], part[:, 1], part[:, 0]) for part in shape))
    return log_odds(scores, own, exclusive, separate, xp.matmul, xp), xp.log(threshold / (1 - threshold)), own.gain


@dataclass
class Stored(Collection):
    """A project that holds some of a corpus's documents. A topic's keywords are a key of `keywords`."""

    corpus: Corpus
    rows: np.ndarray
    keywords: dict[str, Bags] = field(default_factory=dict)
    _caches: dict[tuple, FeatureCache] = field(default_factory=dict)
    _fitted: dict[str, tuple[list[BaseScorers], Evidence]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.rows)

    def bags(self, rows: np.ndarray) -> Bags:
        return self.corpus.bags.take(self.rows[rows])

    def encode(self, texts: list[str]) -> Bags:
        return self.keywords[texts[0]]

    def episode(self, by_topic: list[TopicLabels], bags: Bags, gold: np.ndarray) -> Episode:
        """The topics taught so, facing these documents."""
        key = (horizon := horizon_of(len(self)), needs_lsa(horizon, by_topic))
        if key not in self._caches:
            self._caches = {key: FeatureCache(self, *key)}
            self._fitted = {}
        cache = self._caches[key]
        self._fitted = {
            labels.digest: self._fitted.get(labels.digest) or self._fit(cache, labels) for labels in by_topic
        }
        fitted = [self._fitted[labels.digest] for labels in by_topic]
        scores = np.zeros((len(bags), len(by_topic), len(SCORERS)), np.float32)
        for language, (own, part) in enumerate(by_language(bags)):
            vectors = cache.languages[language].vectoriser.vectors(part)
            for column, (scorers, _) in enumerate(fitted):
                scores[own, column] = scorers[language].standardised(vectors, np.arange(len(own)))
        company = exclusion.exclusion([exclusion.Members.of(labels) for labels in by_topic])
        return Episode([evidence for _, evidence in fitted], company, scores, languages(bags), gold, np.ones(len(bags)))

    def _fit(self, cache: FeatureCache, labels: TopicLabels) -> tuple[list[BaseScorers], Evidence]:
        training = TrainingSet.gather(cache, self, labels)
        scorers = fit_scorers(cache, training)
        return scorers, Evidence.of(cache, training, scorers)
