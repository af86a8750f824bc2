"""From a filter's margins to probabilities, learned on documents that were held out of its training."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tdt_app.engine.evaluation.measures import ratio
from tdt_app.engine.routing.platt import fit_platt

FOLDS = 3
ALWAYS = -1  # the fold of a row that is never held out
_PRIOR = (4.0, -5.0)  # slope and offset with no evidence: even odds at 3 standard deviations
_PRIOR_STRENGTH = 0.3
_USUAL_SPREAD, _USUAL_SPREAD_WEIGHT = 0.05, 5  # of the background, in gaps, and the documents that guess is worth
_WIDEST_SPREAD = 0.2  # so that those even odds come before a score as high as the examples' own
_GAP_SAMPLE = 1500


def calibration_folds(labels: np.ndarray) -> np.ndarray:
    """A fold for each row, such that every topic's examples, above all the rarest's, are spread evenly."""
    folds = np.arange(len(labels)) % FOLDS
    for topic in np.argsort(-(labels == 1).sum(axis=0), kind="stable"):
        examples = np.flatnonzero(labels[:, topic] == 1)
        folds[examples] = (np.arange(len(examples)) + topic) % FOLDS
    return folds


def gaps(rule: Any, points: Any, labels: np.ndarray) -> np.ndarray:
    """For each topic, the mean margin of the background that a filter was trained on, and its examples' lead.

    Margins are on a scale of each fit's own; measured in these gaps, those of different fits are comparable.
    """
    step = len(labels) // _GAP_SAMPLE + 1
    few = (labels == 1) & ((labels == 1).cumsum(axis=0) <= 10)
    rows = np.flatnonzero(few.any(axis=1) | (np.arange(len(labels)) % step == 0))
    margins = rule.margins(points[rows])
    yes, no = (ratio((margins * side).sum(axis=0), side.sum(axis=0)) for side in (labels[rows] == 1, labels[rows] == 0))
    sound = (labels == 1).any(axis=0) & (labels == 0).any(axis=0) & (yes > no)
    return np.array([no, np.where(sound, yes - no, np.nan)])


def held_out_scores(
    labels: np.ndarray, folds: np.ndarray, without: Callable[[np.ndarray], tuple[Any, Any]]
) -> np.ndarray:
    """Each row's margins, in gaps, by a filter that never saw it; NaN where that filter had no example of a topic.

    `without(held)` gives a filter fitted on the other rows, and all the rows as it sees them.
    """
    scores = np.full(labels.shape, np.nan)
    for fold in range(FOLDS):
        held = folds == fold
        kept = labels[~held]
        classes = np.unique(np.packbits(kept[(kept == 1).any(axis=1) | (kept == 0).all(axis=1)] == 1, axis=1), axis=0)
        if held.any() and len(classes) > 1:
            rule, points = without(held)
            origin, gap = gaps(rule, points[~held], kept)
            scores[held] = (rule.margins(points[held]) - origin) / gap
    return scores


@dataclass(frozen=True)
class Calibration:
    """Platt's sigmoid for each topic, on scores standardised against its background."""

    background: np.ndarray  # mean and standard deviation × topics
    sigmoid: np.ndarray  # slope and offset × topics

    @staticmethod
    def of(
        scores: np.ndarray, labels: np.ndarray, example_weights: np.ndarray, representative: np.ndarray
    ) -> "Calibration":
        known = np.isfinite(scores)
        scores, yes, no = np.where(known, scores, 0), known & (labels == 1), known & (labels == 0)
        count = no.sum(axis=0) + _USUAL_SPREAD_WEIGHT
        mean = (scores * no).sum(axis=0) / count
        squares = (np.square(scores - mean) * no).sum(axis=0) + _USUAL_SPREAD_WEIGHT * _USUAL_SPREAD**2
        background = np.array([mean, np.minimum(np.sqrt(squares / count), _WIDEST_SPREAD)])
        # With no example held out, a background that may hide some of the topic would only push the threshold up.
        weights = yes * example_weights + no * (yes.any(axis=0) | representative)
        features = _compressed(scores, background)
        sigmoids = [_platt(*columns) for columns in zip(features.T, yes.T, weights.T, strict=True)]
        return Calibration(background, np.reshape(sigmoids, (-1, 2)).T)

    def log_odds(self, scores: np.ndarray) -> np.ndarray:
        odds = self.sigmoid[0] * _compressed(scores, self.background) + self.sigmoid[1]
        return np.nan_to_num(odds, nan=_PRIOR[1])


def _compressed(scores: np.ndarray, background: np.ndarray) -> np.ndarray:
    """Standard scores, with the long tails of likelihood ratios drawn in."""
    return np.arcsinh((scores - background[0]) / background[1] / 2)


def _platt(feature: np.ndarray, relevant: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    columns = feature.astype(np.float32), relevant.copy(), weights.astype(float)
    slope, offset = fit_platt(*columns, *_PRIOR, _PRIOR_STRENGTH)
    # Were it to fall, a filter that is no better than chance would be turned upside down.
    return max(slope, 1e-3), offset
