"""Which passages a verdict on a long document is about: multiple-instance learning, with Rocchio's profile.

The filter is not asked, since its model would then depend on the order of the verdicts, and undo would not be exact.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.embedding import embed
from tdt_app.engine.terms import Bags, Frequencies

_ROUNDS = 3
_MEANING = 0.2  # the weight of likeness in meaning, beside that in terms
_OWN_WEIGHT = 0.02  # so that a topic's only example teaches from what is most typical of it
_NEARLY = 0.7  # of the best passage's likeness


def likeness(examples: Bags, rejected: Bags, long: Sequence[Bags], relevant: NDArray[np.bool_]) -> list[NDArray]:
    """For each long document, how like the topic's other examples each of its passages is.

    `examples` and `rejected` are short documents, and `relevant` has the verdicts on the long ones. A long example
    first stands for all its passages, and from round to round for those that are most like the others.
    """
    vectors = _Vectors(Bags.stack([replace(part, embeddings=None) for part in (examples, rejected, *long)]))
    bounds = np.cumsum([0, len(examples), len(rejected), *map(len, long)]).tolist()
    short, _, *parts = (slice(*pair) for pair in pairwise(bounds))
    sums = vectors.total(short, np.ones(len(examples)))
    taught = len(examples) + int(relevant.sum())
    others = slice(short.stop, bounds[-1])
    usual = vectors.total(others, np.full(others.stop - others.start, 1 / (others.stop - others.start)))
    shares = {at: np.full(len(long[at]), 1 / len(long[at])) for at in np.flatnonzero(relevant).tolist()}
    scores: dict[int, NDArray] = {}
    for _ in range(_ROUNDS if len(shares) > 1 else 1):
        profile = sum((vectors.total(parts[at], own) for at, own in shares.items()), sums) - taught * usual
        for at, own in shares.items():
            mine = vectors.total(parts[at], own)
            scores[at] = vectors.scores(parts[at], profile - (1 - _OWN_WEIGHT) * mine + usual)
        shares = {at: (near := is_near_best(own)) / near.sum() for at, own in scores.items()}
    profile = sum((vectors.total(parts[at], own) for at, own in shares.items()), sums) - taught * usual
    return [scores[at] if at in scores else vectors.scores(part, profile) for at, part in enumerate(parts)]


def is_near_best(scores: NDArray) -> NDArray[np.bool_]:
    return scores >= min(_NEARLY * scores.max(), scores.max())


def best_apart(scores: NDArray, count: int) -> list[int]:
    """The highest passages, no two of which overlap."""
    chosen: list[int] = []
    for passage in np.argsort(-scores, kind="stable")[: 3 * count].tolist():
        if all(abs(passage - other) > 1 for other in chosen):
            chosen.append(passage)
    return chosen[:count]


class _Vectors:
    """TF-IDF among these bags, followed by their embeddings."""

    def __init__(self, bags: Bags) -> None:
        frequencies = Frequencies(bags)
        column_of = np.cumsum(frequencies.of_term > 0, dtype=np.int32)
        self._indptr, self._columns, self._width = bags.indptr, column_of[bags.terms] - 1, int(column_of[-1])
        self._values = frequencies.weights(bags)
        self._dense = embed(bags) * np.float32(_MEANING**0.5)

    def total(self, rows: slice, weights: NDArray) -> NDArray:
        entries, lengths = self._entries(rows)
        terms = np.bincount(self._columns[entries], self._values[entries] * weights.repeat(lengths), self._width)
        return np.concatenate([terms, weights @ self._dense[rows]])

    def scores(self, rows: slice, profile: NDArray) -> NDArray:
        entries, lengths = self._entries(rows)
        products = self._values[entries] * profile[self._columns[entries]]
        terms = np.bincount(np.arange(len(lengths)).repeat(lengths), products, len(lengths))
        return np.where(lengths > 0, terms + self._dense[rows] @ profile[self._width :], -np.inf)

    def _entries(self, rows: slice) -> tuple[slice, NDArray]:
        indptr = self._indptr[rows.start : rows.stop + 1]
        return slice(indptr[0], indptr[-1]), np.diff(indptr)
