"""Measures of scores, over every threshold. A higher score means "more likely on topic"; ties move together."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tdt_app.engine.evaluation.measures import ratio


class Sweep(NamedTuple):
    """The (weighted) documents accepted at each distinct score, from the highest down."""

    thresholds: np.ndarray
    hits: np.ndarray
    false_alarms: np.ndarray


class CalibrationBins(NamedTuple):
    """For each occupied bin: the mean probability given, the share that was true, and the (weighted) documents."""

    predicted: np.ndarray
    observed: np.ndarray
    weight: np.ndarray


def sweep(truth: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None) -> Sweep:
    relevant = np.ravel(truth).astype(bool)
    weight = np.ones(len(relevant)) if weights is None else np.ravel(weights)
    thresholds, level = np.unique(np.ravel(scores), return_inverse=True)
    hits, false_alarms = (np.bincount(level, weight * side)[::-1].cumsum() for side in (relevant, ~relevant))
    return Sweep(thresholds[::-1], hits, false_alarms)


def precision_recall_curve(
    truth: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Precision, recall and the threshold that gives them, from the strictest threshold down."""
    thresholds, hits, false_alarms = sweep(truth, scores, weights)
    return ratio(hits, hits + false_alarms), ratio(hits, hits[-1:]), thresholds


def det_curve(
    truth: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """False-alarm rate, miss rate and the threshold that gives them, from the strictest threshold down."""
    thresholds, hits, false_alarms = sweep(truth, scores, weights)
    return ratio(false_alarms, false_alarms[-1:]), ratio(hits[-1:] - hits, hits[-1:]), thresholds


def break_even(truth: ArrayLike, scores: ArrayLike, weights: ArrayLike | None = None) -> float:
    """Precision where it equals recall: when as many are accepted as are relevant. A tie there is split evenly."""
    _, hits, false_alarms = sweep(truth, scores, weights)
    if not hits.any():
        return 0.0
    return float(np.interp(hits[-1], np.r_[0, hits + false_alarms], np.r_[0, hits]) / hits[-1])


def averaged_break_even(truth: np.ndarray, scores: np.ndarray) -> tuple[float, float]:
    """Micro and macro averages over the topics that occur, each topic at its own break-even threshold."""
    sizes = truth.sum(axis=0)
    points = np.array([break_even(*column) for column in zip(truth.T, scores.T, strict=True)])
    return float(ratio(points @ sizes, sizes.sum())), float(ratio(points.sum(), np.count_nonzero(sizes)))


def calibration_bins(
    truth: ArrayLike, probabilities: ArrayLike, bins: int = 10, weights: ArrayLike | None = None
) -> CalibrationBins:
    given = np.ravel(probabilities).astype(float)
    weight = np.ones(len(given)) if weights is None else np.ravel(weights)
    place = np.minimum((given * bins).astype(int), bins - 1)
    total, predicted, observed = (np.bincount(place, weight * values) for values in (1, given, np.ravel(truth)))
    used = total > 0
    return CalibrationBins(predicted[used] / total[used], observed[used] / total[used], total[used])
