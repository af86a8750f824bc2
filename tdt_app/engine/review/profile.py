"""A topic's weights for review: a support vector machine on terms and meaning.

Most of what a review rejects is nearly on topic. So a no counts for far less than a yes, as in ASReview, and no
unjudged document is taken for a no: either would teach the ranking to shun the subject itself.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import block_diag, csr_array, vstack
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import logit, rel_entr

from tdt_app.engine.review.pool import Floats, Pool, Rows, Vectors


class Settings(NamedTuple):
    """`research/review.py` compares other values, leaving corpora out.

    A *distinct* topic has words of its own, as "coffee" has among news. Any other differs from the rest only in
    degree, as in a systematic review. A topic in between gets a geometric mean of the two values of a setting.
    """

    cost: float = 0.35  # the SVM's C, for the average verdict
    yes_to_no: float = 30.0  # the weight of all the yeses against that of all the noes
    meaning: float = 0.07  # the embedding's weight in the kernel, where the terms and the bias each have 1
    distinct_cost: float = 0.25
    distinct_yes_to_no: float = 10.0
    distinct_meaning: float = 0.1
    distinct_from: float = 1.0  # in nats: how far one term must set the examples apart for a topic to be distinct
    emphasis: float = 1.0  # on the terms that a distinct topic's examples share
    early_meaning: float = 0.3  # further weight for the embedding, divided by the number of examples
    typicality: float = 5.0  # the weight of the archive's centroid, likewise divided


SETTINGS = Settings()
_PASSING_MENTION = 0.4  # `telling` scores grow with this power of a text's length; 0.5 would undo its normalisation
_MISSES_A_FIND = 4  # with so many noes for each yes, the archive's centroid gets its full weight
_NEWTON_STEPS, _TOLERANCE = 3, 0.003
_FEW_EXAMPLES = 10  # a term's share of the examples is shrunk as if by so many ordinary documents


class Profile(NamedTuple):
    terms: Floats  # a weight for each of the pool's columns
    meaning: Floats
    telling: Floats | None = None  # extra weights for a distinct topic's shared terms; neighbours' terms do not count

    def scores(self, vectors: Vectors, blending: csr_array | None = None) -> Floats:
        by_terms = vectors.terms @ self.terms
        scores = (by_terms if blending is None else blending @ by_terms) + vectors.meanings @ self.meaning
        if self.telling is not None:  # they count even where a long text mentions the topic only in passing
            lengths = np.diff(vectors.terms.indptr).astype(np.float32)
            scores += vectors.terms @ self.telling * (lengths / max(lengths.mean(), 1)) ** _PASSING_MENTION
        return scores


def fit_profile(pool: Pool, places: Rows, relevant: NDArray[np.bool_], keywords: Vectors) -> Profile:
    """From the verdicts at these places in the pool. Each row of `keywords` counts as one more example."""
    blends = pool.blending[places]
    members = np.unique(blends.indices)
    terms = vstack([pool.vectors.terms[members], keywords.terms], format="csr")
    blends = block_diag([blends[:, members], np.eye(len(keywords.meanings), dtype=np.float32)], format="csr")
    meanings = np.vstack([pool.vectors.meanings[places], keywords.meanings])
    is_yes = np.append(relevant, np.ones(len(keywords.meanings), bool))
    count, examples = len(is_yes), is_yes.sum()
    distinctness, emphasis = _emphasis(pool.vectors.terms[places[relevant]], pool.frequencies)
    usual, distinct = np.reshape(SETTINGS[:6], (2, 3))
    cost, yes_to_no, meaning = usual ** (1 - distinctness) * distinct**distinctness
    costs = np.where(is_yes, 1, examples / yes_to_no / max(count - examples, 1))
    softness = (costs.mean() / costs / (2 * cost)).astype(np.float32)
    share = np.float32(meaning + SETTINGS.early_meaning / examples)
    terms_t, blends_t = terms.T, blends.T

    def profile(duals: Floats) -> Profile:
        return Profile(emphasis * (terms_t @ (blends_t @ duals)), share * (duals @ meanings))

    def times_kernel(duals: Floats) -> Floats:
        weights = profile(duals)
        return blends @ (terms @ weights.terms) + meanings @ weights.meaning + duals.sum()

    fitted = profile(_solve(times_kernel, np.where(is_yes, 1, -1).astype(np.float32), softness))
    # An archive is gathered around its subject. So when a few examples lead nowhere, its typical documents come next.
    fallback = (
        SETTINGS.typicality * (1 - distinctness) * min((count - examples) / examples / _MISSES_A_FIND, 1) / examples
    )
    weights = fitted.terms + np.float32(fallback * max(np.linalg.norm(fitted.terms).item(), 1e-3)) * pool.centroid
    return Profile(weights, fitted.meaning, fitted.terms - fitted.terms / emphasis if distinctness else None)


def _solve(times_kernel: Callable[[Floats], Floats], signs: Floats, softness: Floats) -> Floats:
    """The signed duals of the squared hinge loss, by Newton's method (Chapelle, 2007).

    Each step is a ridge regression on the documents inside the margin.
    """
    shape, duals, inside = (len(signs),) * 2, np.zeros_like(signs), np.ones(len(signs), bool)
    system = LinearOperator(shape, lambda duals: inside * times_kernel(duals) + softness * duals, dtype=np.float32)
    scaling = LinearOperator(shape, lambda residuals: residuals / (softness + 1), dtype=np.float32)
    for _ in range(_NEWTON_STEPS):
        duals, _ = cg(system, signs * inside, duals * inside, rtol=_TOLERANCE, maxiter=40, M=scaling)
        if np.array_equal(inside, inside := signs * times_kernel(duals) < 1):
            break
    return duals


def _emphasis(examples: csr_array, frequencies: Floats) -> tuple[float, Floats]:
    """How distinct the topic is, from 0 to 1, and each term's weight in the kernel.

    Terms that the examples share get Robertson and Spärck Jones's relevance weight. That finds the stragglers of a
    topic with words of its own, but would narrow one that differs from the rest only in degree.
    """
    counts = np.bincount(examples.indices) - 1  # any term is in the example that brought it up
    shared = np.flatnonzero(counts > 0)
    usual = frequencies[shared]
    among = (counts[shared] + _FEW_EXAMPLES * usual) / (examples.shape[0] - 1 + _FEW_EXAMPLES)
    distinctness = float(np.clip(rel_entr(among, usual).max(initial=0) - SETTINGS.distinct_from, 0, 1))
    weights = np.ones_like(frequencies)
    weights[shared] += SETTINGS.emphasis * distinctness * np.maximum(logit(among) - logit(usual) - 1, 0)
    return distinctness, weights
