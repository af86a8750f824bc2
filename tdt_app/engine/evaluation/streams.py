"""The measures of the TREC filtering track and of NIST's topic detection and tracking."""

import numpy as np
from numpy.typing import ArrayLike

from tdt_app.engine.evaluation.curves import det_curve
from tdt_app.engine.evaluation.measures import Quality, f_beta, ratio

TARGET_PRIOR = 0.02
MISS_COST = 1.0
FALSE_ALARM_COST = 0.1
WORST_UTILITY = -0.5


def scaled_utility(truth: ArrayLike, accepted: ArrayLike) -> np.ndarray:
    """TREC-11's T11SU of each column: a hit earns 2 and a false alarm costs 1. Accepting nothing scores 1/3."""
    truth, accepted = np.asarray(truth, dtype=bool), np.asarray(accepted, dtype=bool)
    earned = 2 * (truth & accepted).sum(axis=0) - (~truth & accepted).sum(axis=0)
    share = earned / np.maximum(2 * truth.sum(axis=0), 1)
    return (np.maximum(share, WORST_UTILITY) - WORST_UTILITY) / (1 - WORST_UTILITY)


def normalised_cost(miss_rate: ArrayLike, false_alarm_rate: ArrayLike) -> np.ndarray:
    """NIST's detection cost, scaled so that the better of accepting all and accepting nothing costs 1."""
    miss, false_alarm = MISS_COST * TARGET_PRIOR, FALSE_ALARM_COST * (1 - TARGET_PRIOR)
    return (np.multiply(miss, miss_rate) + np.multiply(false_alarm, false_alarm_rate)) / min(miss, false_alarm)


def detection_cost(truth: ArrayLike, accepted: ArrayLike) -> np.ndarray:
    """The normalised cost of each column's decisions."""
    truth, accepted = np.asarray(truth, dtype=bool), np.asarray(accepted, dtype=bool)
    misses = ratio((truth & ~accepted).sum(axis=0), truth.sum(axis=0))
    return normalised_cost(misses, ratio((~truth & accepted).sum(axis=0), (~truth).sum(axis=0)))


def minimum_detection_cost(truth: ArrayLike, scores: ArrayLike) -> float:
    """The normalised cost at the best point of the DET curve."""
    false_alarms, misses, _ = det_curve(truth, scores)
    return float(normalised_cost(misses, false_alarms).min(initial=1.0))


def b_cubed(true_groups: ArrayLike, found_groups: ArrayLike) -> Quality:
    """Each document's precision and recall of its own group, averaged over the documents."""
    true, found = (np.unique(groups, return_inverse=True)[1] for groups in (true_groups, found_groups))
    cell = np.unique(true * len(found) + found, return_inverse=True)[1]
    shared = np.bincount(cell)[cell]
    precision, recall = (float(ratio((shared / np.bincount(g)[g]).sum(), len(g))) for g in (found, true))
    return Quality(precision, recall, float(f_beta(precision, recall)))
