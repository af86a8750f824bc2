"""What a document means, as a vector in a space that English and Chinese share.

It is the weighted sum of its terms' vectors (Arora, Liang and Ma, 2017), from a table that was distilled from sentence
models by `research/embedding`. Bags that carry a sentence model's embeddings use those instead.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.terms import HAN, TERMS, Bags
from tdt_app.engine.terms.weights import SUBLINEAR
from tdt_app.resources import RESOURCES

FOLDER = RESOURCES / "embedding"
# A text says early what it is about, so a term counts for more the sooner it first comes.
LEAD = ((1 + np.arange(512) / 10) ** -0.3).astype(np.float32)


@dataclass(frozen=True)
class Table:
    keys: NDArray[np.int32]  # as `keys_of` gives them, those that count most in running text first
    scales: NDArray[np.float32]
    vectors: NDArray[np.int8]  # terms × dimensions; times its scale, a row is the term's weighted vector

    @cached_property
    def row_of_key(self) -> NDArray[np.int32]:
        """One more than the row, so that 0 is a term which the table lacks."""
        rows = np.zeros(2 * TERMS, np.int32)
        rows[self.keys] = np.arange(1, len(self.keys) + 1)
        return rows

    def sums(self, bags: Bags) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Documents × dimensions at unit length, and the length that each row had."""
        parts = bags.indptr, bags.terms, bags.counts, bags.flags
        return _sums(*parts, self.row_of_key, self.scales, self.vectors, SUBLINEAR, LEAD)


def keys_of(bags: Bags) -> NDArray[np.int32]:
    """For each entry, its term, with Chinese ones set apart so that a hash never confuses the two languages."""
    return bags.terms + np.int32(TERMS) * (bags.flags & HAN > 0)


@cache
def table(folder: Path = FOLDER) -> Table:
    keys, scales, vectors = (np.load(folder / f"{name}.npy", mmap_mode="r") for name in ("keys", "scales", "vectors"))
    return Table(np.array(keys), scales.astype(np.float32), np.asarray(vectors))


def embed(bags: Bags) -> NDArray[np.float32]:
    """Documents × dimensions. Each row has unit length, or is zero if no word is known, and depends on no other."""
    return table().sums(bags)[0] if bags.embeddings is None else bags.embeddings


def term_shares(bag: Bags) -> NDArray[np.float32]:
    """Terms × dimensions, for one document: rows that add up to its embedding. A sentence model's are all zero."""
    if bag.embeddings is not None:
        return np.zeros((len(bag.terms), bag.embeddings.shape[1]), np.float32)
    known = table()
    rows = known.row_of_key[keys_of(bag)] - 1
    weights = (rows >= 0) * known.scales[rows] * SUBLINEAR[bag.counts] * LEAD.take(np.arange(len(rows)), mode="clip")
    return known.vectors[rows] * (weights / max(known.sums(bag)[1][0], np.float32(1e-9)))[:, None]


@kernel
def _sums(
    indptr: NDArray,
    terms: NDArray,
    counts: NDArray,
    flags: NDArray,
    row_of_key: NDArray,
    scales: NDArray,
    vectors: NDArray,
    repeats: NDArray,
    lead: NDArray,
) -> tuple:
    documents, dimensions = len(indptr) - 1, vectors.shape[1]
    sums, lengths = np.zeros((documents, dimensions), np.float32), np.zeros(documents, np.float32)
    longest = np.diff(indptr).max() if documents else 0
    rows, weights = np.zeros(longest + 4, np.uint32), np.zeros(longest + 4, np.float32)
    for document in range(documents):
        first, known, total = indptr[document], 0, sums[document]
        for entry in range(first, indptr[document + 1]):
            row = row_of_key[terms[entry] + (TERMS if flags[entry] & HAN else 0)]
            if row > 0:
                rows[known] = row - 1
                weights[known] = scales[row - 1] * repeats[counts[entry]] * lead[min(entry - first, len(lead) - 1)]
                known += 1
        weights[known : known + 4] = 0
        for at in range(0, known, 4):  # four terms at a time, which saves most of the writing
            a, b, c, d = vectors[rows[at]], vectors[rows[at + 1]], vectors[rows[at + 2]], vectors[rows[at + 3]]
            of_a, of_b, of_c, of_d = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
            for k in range(dimensions):
                total[k] += (of_a * a[k] + of_b * b[k]) + (of_c * c[k] + of_d * d[k])
        lengths[document] = np.sqrt((total * total).sum())
        if lengths[document] > 0:
            total /= lengths[document]
    return sums, lengths
