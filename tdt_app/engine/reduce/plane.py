"""Documents on a plane, to be looked at: each is drawn towards its nearest neighbours in meaning.

The forces are those of UMAP (McInnes, Healy and Melville, 2018), applied to all the points at once.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tdt_app.engine.embedding import embed
from tdt_app.engine.terms import COMMON, TERMS, Bags, Frequencies, languages

_NEIGHBOURS = 10
_ROUNDS = 200
_REPELLED = 4  # other documents that each one is pushed from in a round
_WORDING = 0.25  # how much shared terms count beside meaning. They also place words that the table lacks.
_ACROSS = 0.15  # makes up for the terms and the style that documents in different languages cannot share
_LEAST_OF_A_LANGUAGE = 20
_BLOCK = 500  # rows of similarities held at once


def plane(bags: Bags, classes: NDArray | None = None) -> NDArray[np.float32]:
    """Documents × 2. With `classes`, those of one class lie together, except for those of class -1."""
    rng = np.random.default_rng(0)
    if len(bags) < 3:
        return rng.normal(size=(len(bags), 2)).astype(np.float32)
    language, vectors = languages(bags), embed(bags).copy()
    for each in (0, 1):  # or the first thing that the map would show is which language a document is in
        if (own := language == each).sum() >= _LEAST_OF_A_LANGUAGE:
            vectors[own] -= vectors[own].mean(axis=0)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    start = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -2:]
    start = 5 * start / (start.std() + 1e-9) + rng.normal(size=start.shape)
    return _laid_out(start @ np.array([1, 1j]), _neighbours(bags, vectors, language, classes), rng)


def _neighbours(bags: Bags, vectors: NDArray, language: NDArray, classes: NDArray | None) -> NDArray[np.int64]:
    """Documents × neighbours."""
    frequencies = Frequencies(bags)
    terms = csr_array((frequencies.weights(bags, 1), bags.terms, bags.indptr), (len(bags), TERMS), copy=True)
    terms.data *= (bags.flags & COMMON == 0) & (frequencies.of_term[bags.terms] <= max(50, len(bags) // 20))
    terms.eliminate_zeros()
    by_term, count, found = terms.T.tocsr(), min(_NEIGHBOURS, len(bags) // 3), []
    for start in range(0, len(bags), _BLOCK):
        block = slice(start, start + _BLOCK)
        alike = vectors[block] @ vectors.T + _WORDING * (terms[block] @ by_term).toarray()
        alike += _ACROSS * (language[block, None] != language)
        if classes is not None:
            alike += (classes[block, None] == classes) * np.where(classes < 0, 0.2, 1)
        np.fill_diagonal(alike[:, block], -np.inf)
        found.append(np.argpartition(-alike, count, axis=1)[:, :count])
    return np.concatenate(found)


def _laid_out(points: NDArray, neighbours: NDArray, rng: np.random.Generator) -> NDArray[np.float32]:
    """The points are complex numbers while they move."""
    points, count = points.astype(np.complex64), len(points)
    for rate in np.linspace(1, 0, _ROUNDS, endpoint=False, dtype=np.float32):
        for column in rng.integers(neighbours.shape[1], size=3):
            gap = points[neighbours[:, column]] - points
            pull = rate * 0.5 * gap / (1 + np.abs(gap) ** 2) ** 0.75
            points += pull
            np.subtract.at(points, neighbours[:, column], pull)
        gaps = points[:, None] - points[rng.integers(count, size=(count, _REPELLED))]
        squares = np.abs(gaps) ** 2
        points += rate * (3 * gaps / ((0.1 + squares) * (1 + squares))).sum(axis=1)
    return np.column_stack([points.real, points.imag])
