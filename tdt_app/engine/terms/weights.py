"""Sublinear TF-IDF, with document frequencies that follow the stream."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.terms.bags import MAX_COUNT, Bags
from tdt_app.engine.terms.tokens import COMMON, TERMS

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SUBLINEAR = np.concatenate([[0], 1 + np.log(np.arange(1, MAX_COUNT + 1))]).astype(np.float32)  # by count


class Frequencies:
    """In how many documents each term has occurred."""

    def __init__(self) -> None:
        self.documents = 0
        self.of_term = np.zeros(TERMS, np.int32)

    def observe(self, bags: Bags) -> None:
        self.documents += len(bags)
        np.add.at(self.of_term, bags.terms, np.int32(1))

    def idf(self, terms: NDArray[np.int32]) -> NDArray[np.float32]:
        return np.log(np.float32(self.documents + 1) / (self.of_term[terms].astype(np.float32) + np.float32(0.5)))

    def weights(self, bags: Bags) -> NDArray[np.float32]:
        """The weight of each entry of `bags`, every row of unit length."""
        return unit_rows(bags.indptr, SUBLINEAR[bags.counts] * self.idf(bags.terms))

    def cosines(self, bags: Bags) -> NDArray[np.float64]:
        """How like the first bag each bag is, function words aside."""
        weights = unit_rows(bags.indptr, self.weights(bags) * (bags.flags & COMMON == 0))
        first = np.zeros(TERMS, np.float32)
        first[bags.terms[: bags.indptr[1]]] = weights[: bags.indptr[1]]
        return np.diff(np.concatenate([[0.0], np.cumsum(weights * first[bags.terms], dtype=float)])[bags.indptr])

    def vectors(self, bags: Bags) -> csr_array:
        """The same as a documents × TERMS matrix, its column indices unsorted."""
        from scipy.sparse import csr_array

        return csr_array((self.weights(bags), bags.terms.copy(), bags.indptr.astype(np.int32)), (len(bags), TERMS))

    def state(self) -> dict[str, NDArray]:
        terms = np.flatnonzero(self.of_term).astype(np.int32)
        return {"documents": np.array(self.documents), "terms": terms, "counts": self.of_term[terms]}

    def restore(self, state: dict[str, NDArray]) -> None:
        self.documents = int(state["documents"])
        self.of_term[state["terms"]] = state["counts"]


@kernel
def unit_rows(indptr: NDArray, values: NDArray) -> NDArray:
    """Scale each sparse row to unit length, in place."""
    for row in range(len(indptr) - 1):
        square = 0.0
        for entry in range(indptr[row], indptr[row + 1]):
            square += values[entry] * values[entry]
        if square > 0:
            scale = np.float32(1 / np.sqrt(square))
            for entry in range(indptr[row], indptr[row + 1]):
                values[entry] *= scale
    return values
