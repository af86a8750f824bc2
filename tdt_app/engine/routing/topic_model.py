"""One topic, fitted: in each language, its base scorers folded into a single linear score."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.routing.feature_cache import FeatureCache
from tdt_app.engine.routing.meta_features import Features, blend_features, calibration_features
from tdt_app.engine.routing.meta_model import MetaModel, Network, blend, squashed
from tdt_app.engine.routing.platt import fit_platt
from tdt_app.engine.routing.rounding import coarse
from tdt_app.engine.routing.scorers import BaseScorers, Scores, fit_scorers
from tdt_app.engine.routing.svm import presumed_costs
from tdt_app.engine.routing.training_set import TrainingSet
from tdt_app.engine.routing.vectors import Floats, Rows


class Evidence(NamedTuple):
    """All that the meta-model is told of a topic. The lists are by language."""

    features: list[Features]
    scores: list[Scores]
    examples: Rows  # rows of the collection

    @staticmethod
    def of(cache: FeatureCache, training: TrainingSet, scorers: list[BaseScorers]) -> Evidence:
        features = [blend_features(cache, training, own, language) for language, own in enumerate(scorers)]
        return Evidence(features, [own.scores for own in scorers], training.labels.rows[training.labels.relevant])

    def blended(self, network: Network) -> tuple[Floats, Floats, list[Features]]:
        """By language: the scorers' weights, the bend, and the features for calibrating that blend."""
        shares, bends = blend(network, np.stack([network.vector(features) for features in self.features]))
        blends = [
            tuple(squashed(part @ own, bend) for part in (s.examples, s.taught, s.rejected, s.background))
            for s, own, bend in zip(self.scores, shares, bends, strict=True)
        ]
        standing = calibration_features(self.scores, blends, self.examples)
        return shares, bends, [before | after for before, after in zip(self.features, standing, strict=True)]


@dataclass(frozen=True)
class LinearScore:
    """A topic in one language."""

    weights: NDArray[np.float16]
    dense_weights: Floats
    intercept: np.float32
    bend: np.float32
    features: Floats  # the calibration's inputs, but for the last ones, which depend on the other topics


@dataclass(frozen=True)
class TopicModel:
    digest: str  # of the labels that it stands for
    origin: str  # of those that it was learned from, which may lack a few noes: see `unmoved`
    verdicts: int  # how many it was learned from
    languages: tuple[LinearScore, ...]

    @staticmethod
    def fit(cache: FeatureCache, training: TrainingSet, meta: MetaModel) -> TopicModel:
        scorers = fit_scorers(cache, training)
        languages, blended = [], Evidence.of(cache, training, scorers).blended(meta.blend)
        for own, shares, bend, features in zip(scorers, *blended, strict=True):
            weights, dense_weights, intercept = own.blended(shares)
            inputs = meta.calibration.vector(features)
            languages.append(
                LinearScore(coarse(weights), dense_weights, np.float32(intercept), np.float32(bend), inputs)
            )
        labels = training.labels
        return TopicModel(labels.digest, labels.digest, len(labels.rows), tuple(languages))


def held_out_probabilities(cache: FeatureCache, training: TrainingSet, meta: MetaModel) -> Floats:
    """For each of the topic's verdicts, the probability of the topic had it not been given, by Platt's scaling.

    Those that the scorers did not use are taken at their word.
    """
    scorers, labels = fit_scorers(cache, training), training.labels
    shares, bends, _ = Evidence.of(cache, training, scorers).blended(meta.blend)
    judged = np.concatenate([own.judged for own in scorers])
    parts = list(zip((own.scores for own in scorers), shares, bends, strict=True))
    held_out = np.concatenate([squashed(np.vstack([s.examples, s.rejected]) @ own, bend) for s, own, bend in parts])
    presumed = np.concatenate([squashed(s.background[s.is_unjudged] @ own, bend) for s, own, bend in parts])
    counted = [part for s, _, _ in parts for part in (s.example_shares, s.rejected_shares)]
    weights = np.concatenate([*counted, presumed_costs(int(labels.relevant.sum()), len(presumed))])
    scores, relevant = np.append(held_out, presumed).clip(-30, 30), np.pad(labels.relevant[judged], (0, len(presumed)))
    slope, intercept = fit_platt(scores.astype(np.float32), relevant, weights, 1.0, -1.5, 0.5)
    probabilities = labels.relevant.astype(np.float32)
    probabilities[judged] = 1 / (1 + np.exp(-(max(slope, 0.2) * held_out + intercept).clip(-30, 30)))
    return probabilities
