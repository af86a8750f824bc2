"""A linear support vector machine that also tells how each document would have scored had it been held out."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import summing_kernel
from tdt_app.engine.routing.vectors import Floats, Rows, Vectors

_DENSE = 0.3  # the dense part's weight in the kernel, beside the terms' 1
_BIAS = 0.2  # and that of the constant
_TOLERANCE = 0.15
_ROUNDS = 15
# Holding a document out takes away its own pull on its score, less what its neighbours would make up for.
_UNSHARED = 0.7


class Svm(NamedTuple):
    weights: Floats
    dense_weights: Floats
    bias: float
    held_out: Floats  # for each training document


def fit_svm(vectors: Vectors, places: Rows, relevant: NDArray[np.bool_], costs: NDArray, width: int) -> Svm:
    own = 1 + _DENSE * float((vectors.dense[places[:16]] ** 2).sum(1).max(initial=0).round())
    return Svm(*_descend(*vectors, places, np.where(relevant, 1.0, -1.0), 0.5 / costs, own, width))


def presumed_costs(examples: int, count: int) -> NDArray[np.float64]:
    """For unjudged documents taken as counter-examples. Some are not, so together they weigh less than the examples."""
    return np.full(count, min(min(0.5 * examples, 75) / max(count, 50), 0.1))


@summing_kernel
def _descend(
    indptr: NDArray,
    columns: NDArray,
    values: NDArray,
    dense: NDArray,
    places: NDArray,
    signs: NDArray,
    softness: NDArray,
    own: float,
    width: int,
) -> tuple:
    """Dual coordinate descent on the squared hinge loss (Hsieh et al., 2008). `own` is a row's squared length.

    Few counter-examples matter. So it settles on the examples and a part of the others, looks at all, settles on those
    near the margin, and looks at all once more.
    """
    count = len(places)
    weights, dense_weights = np.zeros(width, np.float32), np.zeros(dense.shape[1], np.float32)
    pulls, scores = np.zeros(count), np.zeros(count, np.float32)
    order = np.empty(count, np.int64)
    bias, random = np.float64(0), 1
    for stage in range(3):
        active = 0
        for i in range(count):
            if stage or signs[i] > 0 or i < 256 or i % 6 == 0:
                random = (random * 1103515245 + 12345) & 0x7FFFFFFF
                other = active if stage else (random * (active + 1)) >> 31  # a full pass is quicker in order
                order[active], order[other] = order[other], i
                active += 1
        for _ in range(_ROUNDS if stage else 2):
            worst, kept = 0.0, 0
            for k in range(active):
                i = order[k]
                place = np.uint64(places[i])
                start, stop = np.uint64(indptr[place]), np.uint64(indptr[place + np.uint64(1)])
                dot = np.float32(0)
                for entry in range(start, stop):
                    dot += values[entry] * weights[columns[entry]]
                for d in range(len(dense_weights)):
                    dot += dense[place, d] * dense_weights[d]
                slope = signs[i] * (bias + dot) - 1 + softness[i] * pulls[i]
                change = max(-slope / (own + _BIAS + softness[i]), -pulls[i])
                scores[i] = bias + dot + (own + _BIAS) * change * signs[i]
                if change != 0:
                    worst = max(worst, abs(slope))
                    pulls[i] += change
                    step = np.float32(change * signs[i])
                    for entry in range(start, stop):
                        weights[columns[entry]] += step * values[entry]
                    for d in range(len(dense_weights)):
                        dense_weights[d] += np.float32(_DENSE) * step * dense[place, d]
                    bias += _BIAS * step
                if pulls[i] > 0 or signs[i] > 0:  # kept for the next round, at a random place
                    random = (random * 1103515245 + 12345) & 0x7FFFFFFF
                    other = (random * (kept + 1)) >> 31
                    order[kept], order[other] = order[other], i
                    kept += 1
            active = kept
            if worst < _TOLERANCE * (1 if stage == 2 else 2):
                break
    return weights, dense_weights, bias, (scores - _UNSHARED * own * pulls * signs).astype(np.float32)
