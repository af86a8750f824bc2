"""Document expansion (Tao, Wang, Mei and Zhai, 2006): each document is blended with those most like it.

A short record, or one in unusual words, then ranks with its kind instead of coming last.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tdt_app.engine.compiled import kernel

_NEIGHBOURS = 15
_COMMONEST = 1000  # a term in more documents says little of likeness, and would take most of the time


def blending(vectors: csr_array, share: float) -> csr_array:
    """Documents × documents. Its product with these unit rows gives the blended ones, of unit length too.

    `share` is the weight of a document's mean neighbour, beside its own weight of 1.
    """
    count, by_term = vectors.shape[0], vectors.tocsc()
    rows = vectors.indptr, vectors.indices, vectors.data
    members = _nearest(*rows, by_term.indptr, by_term.indices, by_term.data)
    weights = np.where(np.arange(_NEIGHBOURS + 1), share / _NEIGHBOURS, 1).astype(np.float32)
    values = weights / _lengths(*rows, members, weights, vectors.shape[1])[:, None]
    return csr_array((values.ravel(), members.ravel(), np.arange(count + 1) * len(weights)), (count, count))


@kernel
def _nearest(
    indptr: NDArray, columns: NDArray, values: NDArray, starts: NDArray, rows: NDArray, postings: NDArray
) -> NDArray:
    """Each row itself, and then its neighbours by cosine. It stands in for any that it lacks."""
    count = len(indptr) - 1
    members, cosines = np.empty((count, _NEIGHBOURS + 1), np.int32), np.empty(count, np.float32)
    for row in range(count):
        cosines[:], members[row], best = 0, row, np.zeros(_NEIGHBOURS + 1, np.float32)
        for entry in range(indptr[row], indptr[row + 1]):
            start, stop, value = starts[columns[entry]], starts[columns[entry] + 1], values[entry]
            if stop - start <= _COMMONEST:
                for posting in range(np.uint32(start), np.uint32(stop)):
                    cosines[np.uint32(rows[posting])] += value * postings[posting]
        cosines[row], best[0] = 0, np.inf
        for other in range(count):
            if cosines[other] > best[_NEIGHBOURS]:
                place = _NEIGHBOURS
                while best[place - 1] < cosines[other]:
                    best[place], members[row, place] = best[place - 1], members[row, place - 1]
                    place -= 1
                best[place], members[row, place] = cosines[other], other
    return members


@kernel
def _lengths(
    indptr: NDArray, columns: NDArray, values: NDArray, members: NDArray, weights: NDArray, width: int
) -> NDArray:
    """Of each row's weighted sum of members. The sums themselves would take many times the memory of the vectors."""
    lengths, total = np.empty(len(members), np.float32), np.zeros(width, np.float32)
    for row in range(len(members)):
        for place, member in enumerate(members[row]):
            for entry in range(indptr[member], indptr[member + 1]):
                total[columns[entry]] += weights[place] * values[entry]
        square = 1e-12
        for member in members[row]:
            for entry in range(indptr[member], indptr[member + 1]):
                square += total[columns[entry]] ** 2
                total[columns[entry]] = 0
        lengths[row] = np.sqrt(square)
    return lengths
