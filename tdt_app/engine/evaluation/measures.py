"""Measures of decisions. Arguments are boolean: one value a document, or one row a document and a column a topic."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Quality(NamedTuple):
    precision: float
    recall: float
    f: float


def ratio(part: ArrayLike, whole: ArrayLike) -> np.ndarray:
    """`part / whole`, and 0 where the whole is 0."""
    top, bottom = np.broadcast_arrays(np.asarray(part, dtype=float), np.asarray(whole, dtype=float))
    return np.divide(top, bottom, out=np.zeros(top.shape), where=bottom != 0)


def f_beta(precision: ArrayLike, recall: ArrayLike, beta: float = 1.0) -> np.ndarray:
    """The harmonic mean in which recall counts `beta` times as much as precision."""
    return ratio((1 + beta**2) * np.multiply(precision, recall), np.multiply(beta**2, precision) + recall)


def per_topic(truth: ArrayLike, accepted: ArrayLike, beta: float = 1.0) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Precision, recall and F-beta of each column."""
    truth, accepted = np.asarray(truth, dtype=bool), np.asarray(accepted, dtype=bool)
    hits = (truth & accepted).sum(axis=0)
    precision, recall = ratio(hits, accepted.sum(axis=0)), ratio(hits, truth.sum(axis=0))
    return precision, recall, f_beta(precision, recall, beta)


def micro(truth: ArrayLike, accepted: ArrayLike, beta: float = 1.0) -> Quality:
    """Every decision counts alike, so large topics dominate."""
    return Quality(*map(float, per_topic(np.ravel(truth), np.ravel(accepted), beta)))


def macro(truth: np.ndarray, accepted: np.ndarray, beta: float = 1.0) -> Quality:
    """Every topic counts alike, except one that neither occurs nor is ever accepted."""
    used = np.any(truth, axis=0) | np.any(accepted, axis=0)
    return Quality(*(float(ratio(values[used].sum(), used.sum())) for values in per_topic(truth, accepted, beta)))


def accuracy(truth: np.ndarray, accepted: np.ndarray) -> float:
    """The share of documents whose topics are all right. One minus this is the misclassification rate."""
    return float(np.mean(np.equal(truth, accepted).reshape(len(truth), -1).all(axis=1)))


def confusion(truth: np.ndarray, accepted: np.ndarray) -> np.ndarray:
    """True topics by row and accepted ones by column; the last row and column are "no topic".

    A missed topic is shared among the document's wrongly accepted topics, and goes to the last column if there are
    none. So each topic's row sums to its documents, and with one topic a document this is the usual matrix.
    """
    truth, accepted = np.asarray(truth, dtype=bool), np.asarray(accepted, dtype=bool)
    missed, wrong = truth & ~accepted, accepted & ~truth
    sources = np.column_stack([missed, wrong.any(axis=1) & ~missed.any(axis=1)])
    targets = np.column_stack([wrong, missed.any(axis=1) & ~wrong.any(axis=1)])
    right = np.column_stack([truth & accepted, ~(truth | accepted).any(axis=1)])
    return np.diag(right.sum(axis=0)) + sources.T @ ratio(targets, targets.sum(axis=1, keepdims=True))
