"""Latent semantic analysis of the unlabelled documents: their principal components, and which terms mark a subject."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import summing_kernel
from tdt_app.engine.routing.vectors import Floats, Vectors

_SHORTEST = np.float32(0.02)  # so that a document which the components hardly see is not blown up to full length
_STRETCH = 0.6  # each component is scaled by this power of its strength, since the strong ones are the subjects
_TOPICALITY = 0.4  # the power of a term's coherence that goes into its weight
_PSEUDO_COUNT = 5  # documents of usual coherence
_FLOOR = 0.02


class Components(NamedTuple):
    basis: Floats  # leading columns × dimensions, the strongest first
    centre: Floats

    def of(self, vectors: Vectors) -> Floats:
        return vectors.times(self.basis) - self.centre


def principal_components(vectors: Vectors, width: int, start: Floats) -> Components:
    """By one round of subspace iteration from `start`, which is documents × dimensions."""
    left = vectors.times(vectors.transposed_times(start - start.mean(0), width))
    basis = _principal_axes(vectors.transposed_times(_principal_axes(left - left.mean(0)), width))
    documents = len(vectors.indptr) - 1
    mean = vectors.transposed_times(np.full((documents, 1), 1 / documents, np.float32), width)[:, 0]
    return Components(basis, mean @ basis)


def stretched(components: Components, vectors: Vectors, dimensions: int) -> Components:
    strengths = components.of(vectors)[:, :dimensions].std(0)
    scales = (strengths / (strengths.mean() + 1e-9)) ** _STRETCH
    return Components(components.basis[:, :dimensions] * scales, components.centre[:dimensions] * scales)


def topicality(vectors: Vectors, subjects: Floats, width: int) -> Floats:
    """A factor for each leading column, above 1 where the documents that have the term are alike in subject."""
    marks = vectors._replace(values=np.ones_like(vectors.values))
    subjects = unit(subjects)
    own = np.stack([np.ones(len(subjects), np.float32), (subjects * subjects).sum(1)], 1)
    counts, squares = marks.transposed_times(own, width).T
    sums = marks.transposed_times(subjects, width)
    coherence = np.maximum((sums * sums).sum(1) - squares, 0) / np.maximum(counts * (counts - 1), 1)  # mean cosine
    usual = np.median(coherence[: max(np.count_nonzero(counts > _PSEUDO_COUNT), 1)])
    coherence = (coherence * counts + _PSEUDO_COUNT * usual) / (counts + _PSEUDO_COUNT)
    return ((coherence + _FLOOR) / (usual + _FLOOR)) ** _TOPICALITY


def lengths(rows: Floats) -> Floats:
    return np.sqrt((rows * rows).sum(1, keepdims=True)) + _SHORTEST


def unit(rows: Floats) -> Floats:
    return rows / lengths(rows)


@summing_kernel
def centre_rows(rows: NDArray, centre: NDArray, out: NDArray, first: int) -> None:
    """Write `unit(rows - centre)` to `out` from column `first` on. A row of zeros, which knows no word, stays so."""
    for row in range(len(rows)):
        line, target = rows[row], out[row, first : first + len(centre)]
        square = own = np.float32(0)
        for k in range(len(centre)):
            square += (line[k] - centre[k]) * (line[k] - centre[k])
            own += line[k] * line[k]
        scale = np.float32(own > 0) / (np.sqrt(square) + _SHORTEST)
        for k in range(len(centre)):
            target[k] = (line[k] - centre[k]) * scale


def _principal_axes(matrix: Floats) -> Floats:
    """The left singular vectors, strongest first. Those that only rounding gives are left out."""
    squares, rotation = np.linalg.eigh((matrix.T @ matrix).astype(np.float64))
    scales = np.where(squares > 1e-6 * squares[-1] + 1e-9, 1 / np.sqrt(np.maximum(squares, 1e-9)), 0)
    return matrix @ (rotation * scales)[:, ::-1].astype(np.float32)
