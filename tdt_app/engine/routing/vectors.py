"""Documents as the filter computes with them, and the few loops that all its arithmetic comes down to.

Each loop takes a row at a time, in a fixed order, so no result depends on what else is in the batch.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel, summing_kernel

Floats = NDArray[np.float32]
Rows = NDArray[np.int64]


class Vectors(NamedTuple):
    """Sparse rows of weighted terms, each with a dense part: the document's subject, in a few dimensions."""

    indptr: Rows
    columns: NDArray[np.uint32]
    values: Floats
    dense: Floats

    def times(self, table: Floats) -> Floats:
        """The sparse part times a table. Columns past the table's end count for nothing."""
        return _times(self.indptr, self.columns, self.values, table)

    def scores(self, rows: Rows, weights: Floats) -> Floats:
        """The sparse part of these rows times a weight for each column."""
        return _scores(self.indptr, self.columns, self.values, rows, weights)

    def total(self, rows: Rows, shares: NDArray, width: int) -> Floats:
        """The weighted sum of the sparse part of these rows."""
        return _total(self.indptr, self.columns, self.values, rows, shares.astype(np.float32), width)

    def signs(self, rows: Rows, width: int) -> Floats:
        """For each column, how many of these rows have it above zero, less how many have it below."""
        return _signs(self.indptr, self.columns, self.values, rows, width)

    def transposed_times(self, table: Floats, width: int) -> Floats:
        """The first `width` columns of the sparse part, transposed, times a table."""
        return _transposed_times(self.indptr, self.columns, self.values, table, width)


def dense_times(dense: Floats, table: Floats) -> Floats:
    """`dense @ table`. BLAS would round a row differently according to its place in the batch."""
    rows, width = dense.shape
    columns = np.tile(np.arange(width, dtype=np.uint32), rows)
    return _times(np.arange(rows + 1) * width, columns, dense.ravel(), table)


@kernel
def _times(indptr: NDArray, columns: NDArray, values: NDArray, table: NDArray) -> NDArray:
    out = np.zeros((len(indptr) - 1, table.shape[1]), np.float32)
    picked, factors = np.zeros(4, np.uint32), np.zeros(4, np.float32)
    for row in range(len(out) if table.size else 0):
        entry, stop = indptr[row], indptr[row + 1]
        while entry < stop:
            held = 0  # four lines of the table at a time, which saves most of the writing
            factors[:] = 0
            while held < 4 and entry < stop:
                if columns[entry] < len(table) and values[entry] != 0:
                    picked[held], factors[held] = columns[entry], values[entry]
                    held += 1
                entry += 1
            a, b, c, d = picked[0], picked[1], picked[2], picked[3]
            of_a, of_b, of_c, of_d = factors[0], factors[1], factors[2], factors[3]
            for k in range(table.shape[1]):
                out[row, k] += (of_a * table[a, k] + of_b * table[b, k]) + (of_c * table[c, k] + of_d * table[d, k])
    return out


@kernel
def _transposed_times(indptr: NDArray, columns: NDArray, values: NDArray, table: NDArray, width: int) -> NDArray:
    out = np.zeros((width, table.shape[1]), np.float32)
    for row in range(len(table)):
        line = table[row]
        for entry in range(indptr[row], indptr[row + 1]):
            if columns[entry] < width:
                value, sums = values[entry], out[columns[entry]]
                for k in range(len(sums)):
                    sums[k] += value * line[k]
    return out


@summing_kernel
def _scores(indptr: NDArray, columns: NDArray, values: NDArray, rows: NDArray, weights: NDArray) -> NDArray:
    out = np.empty(len(rows), np.float32)
    for place, row in enumerate(rows):
        total = np.float32(0)
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            total += values[entry] * weights[columns[entry]]
        out[place] = total
    return out


@kernel
def _signs(indptr: NDArray, columns: NDArray, values: NDArray, rows: NDArray, width: int) -> NDArray:
    out = np.zeros(width, np.float32)
    for row in rows:
        for entry in range(indptr[row], indptr[row + 1]):
            out[columns[entry]] += np.sign(values[entry])
    return out


@kernel
def _total(indptr: NDArray, columns: NDArray, values: NDArray, rows: NDArray, shares: NDArray, width: int) -> NDArray:
    out = np.zeros(width, np.float32)
    for place, row in enumerate(rows):
        for entry in range(indptr[row], indptr[row + 1]):
            out[columns[entry]] += shares[place] * values[entry]
    return out
