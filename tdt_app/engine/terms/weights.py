"""Sublinear TF-IDF."""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.terms.bags import MAX_COUNT, Bags
from tdt_app.engine.terms.tokens import COMMON, TERMS

SUBLINEAR = np.concatenate([[0], 1 + np.log(np.arange(1, MAX_COUNT + 1))]).astype(np.float32)  # by count


def tf_idf(bags: Bags, idf: NDArray, function_words: float) -> NDArray[np.float32]:
    """A weight for each entry of `bags`, given its `idf` and a factor for function words. Rows have unit length."""
    factors = np.where(bags.flags & COMMON, np.float32(function_words), np.float32(1))
    return unit_rows(bags.indptr, SUBLINEAR[bags.counts] * idf.astype(np.float32) * factors)


class Frequencies:
    """In how many of some documents each term occurs."""

    def __init__(self, bags: Bags) -> None:
        self.documents = len(bags)
        self.of_term = np.zeros(TERMS, np.int32)
        np.add.at(self.of_term, bags.terms, np.int32(1))

    def idf(self, terms: NDArray[np.int32]) -> NDArray[np.float32]:
        return np.log(np.float32(self.documents + 1) / (self.of_term[terms].astype(np.float32) + np.float32(0.5)))

    def weights(self, bags: Bags, function_words: float = 0) -> NDArray[np.float32]:
        """`tf_idf` by these frequencies."""
        return tf_idf(bags, self.idf(bags.terms), function_words)

    def cosines(self, bags: Bags) -> NDArray[np.float64]:
        """How like the first bag each bag is, function words aside."""
        weights, first = self.weights(bags), np.zeros(TERMS, np.float32)
        first[bags.terms[: bags.indptr[1]]] = weights[: bags.indptr[1]]
        return np.diff(np.concatenate([[0.0], np.cumsum(weights * first[bags.terms], dtype=float)])[bags.indptr])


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
