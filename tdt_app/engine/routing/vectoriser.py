"""How one language's bags of terms become vectors: TF-IDF, its latent semantic analysis, and the embedding."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.embedding import LEAD, embed, term_shares
from tdt_app.engine.routing.lsa import centre_rows, lengths, principal_components, stretched, topicality
from tdt_app.engine.routing.vectors import Floats, Vectors
from tdt_app.engine.terms import COMMON, NUMBER, TERMS, Bags
from tdt_app.engine.terms.weights import SUBLINEAR, unit_rows

_VOCABULARY = 1 << 16
# Columns that all other terms share, with random signs (the hashing trick), so that a word never seen can be learned.
_SPARE, _FEW_SPARE = 1 << 15, 1 << 12  # the second for a language that the sample lacks
_RARE = 0.75  # the weight of a term seen at most once, against what its frequency alone would give
_PSEUDO_COUNT = 20
_IDF_POWER = 0.85
_COMPONENTS = 128
_COMPONENT_TERMS = 24_000
_REPEATS = SUBLINEAR**0.75
_FLAGS = np.arange(256)
_EMPHASIS = (np.where(_FLAGS & COMMON, 0.65, 1) * np.where(_FLAGS & NUMBER, 0.6, 1)).astype(np.float32)


@dataclass(frozen=True)
class Vectoriser:
    terms: NDArray[np.int32]  # by column, the most frequent first
    idf: NDArray[np.float16]  # by column, and last that of any other term
    topicality: NDArray[np.float16]  # of the leading columns, a further factor in their weight
    components: NDArray[np.int8]  # leading columns × dimensions; 31 levels are enough, and keep projects small
    component_scales: Floats
    lsa_centre: Floats
    embedding_centre: Floats

    @staticmethod
    def fit(sample: Bags, embedding_centre: Floats, with_lsa: bool) -> Vectoriser:
        counts = np.bincount(sample.terms, minlength=TERMS)
        terms = np.flatnonzero(counts)
        size = min(_VOCABULARY, max(np.count_nonzero(counts > 1), _VOCABULARY // 8))
        terms = terms[np.argsort(-counts[terms], kind="stable")[:size]]
        is_common = np.append(np.isin(terms, sample.terms[sample.flags & COMMON > 0], kind="table"), False)
        counts = np.append(counts[terms], 1)
        # The pseudo-count tells a tiny project that function words are common, and that its examples' words are not.
        idf = np.log((len(sample) + _PSEUDO_COUNT) / (counts + 0.5 + 0.6 * _PSEUDO_COUNT * is_common)) ** _IDF_POWER
        nothing = np.zeros(0, np.float32)
        vectoriser = Vectoriser(
            terms=terms.astype(np.int32),
            idf=(idf * np.where(counts > 1, 1, _RARE)).astype(np.float16),
            topicality=nothing.astype(np.float16),
            components=np.zeros((0, 0), np.int8),
            component_scales=nothing,
            lsa_centre=nothing,
            embedding_centre=embedding_centre,
        )
        return vectoriser._with_lsa(sample, int(np.count_nonzero(counts > 1))) if with_lsa else vectoriser

    @property
    def width(self) -> int:
        """How many columns the sparse part has."""
        return len(self.terms) + self.spare

    @property
    def spare(self) -> int:
        return _SPARE if len(self.terms) else _FEW_SPARE

    @property
    def dimensions(self) -> int:
        """Of the dense part: first the latent components, then the embedding."""
        return len(self.lsa_centre) + len(self.embedding_centre)

    def vectors(self, bags: Bags) -> Vectors:
        """The sparse part, the latent components and the embedding each have about unit length."""
        vectors, first = self._sparse(bags), len(self.lsa_centre)
        dense, embeddings = np.zeros((len(bags), self.dimensions), np.float32), embed(bags)
        centre_rows(vectors.times(self._basis), self.lsa_centre, dense, 0)
        if embeddings.shape[1] == len(self.embedding_centre):  # not so while the project changes its sentence model
            centre_rows(embeddings, self.embedding_centre, dense, first)
        return vectors._replace(dense=dense)

    def contributions(self, bag: Bags, weights: Floats, dense_weights: Floats) -> Floats:
        """What each term of one document adds to a linear score, directly and through the dense part."""
        vector, first = self._sparse(bag), len(self.lsa_centre)
        through, is_latent = weights[vector.columns], vector.columns < len(self._basis)
        pull = dense_weights[:first] / lengths(vector.times(self._basis) - self.lsa_centre)[0]
        through[is_latent] += self._basis[vector.columns[is_latent]] @ pull
        shares = term_shares(bag)
        if shares.shape[1] != len(self.embedding_centre):
            return vector.values * through
        pull = dense_weights[first:] / lengths(embed(bag) - self.embedding_centre)[0]
        return vector.values * through + shares @ pull

    def __getstate__(self) -> dict[str, NDArray]:
        """Without the look-up tables, which are large and quickly made again."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _lookup(self) -> tuple[NDArray[np.int32], Floats]:
        place_of_term = np.zeros(TERMS, np.int32)
        place_of_term[self.terms] = np.arange(1, len(self.terms) + 1)
        weights = self.idf.astype(np.float32)
        weights[: len(self.topicality)] *= self.topicality
        return place_of_term, weights

    @cached_property
    def _basis(self) -> Floats:
        return self.components * self.component_scales[:, None]

    def _sparse(self, bags: Bags) -> Vectors:
        parts = bags.indptr, bags.terms, bags.counts, bags.flags
        columns, values = _weigh(*parts, *self._lookup, self.spare, _REPEATS, _EMPHASIS, LEAD)
        return Vectors(bags.indptr, columns, unit_rows(bags.indptr, values), np.zeros((len(bags), 0), np.float32))

    def _with_lsa(self, sample: Bags, repeated_terms: int) -> Vectoriser:
        """A first, rough set of components tells which terms mark a subject, to weigh those up."""
        width = min(_COMPONENT_TERMS, repeated_terms, 8 * len(sample))
        dimensions = min(_COMPONENTS, len(sample) // 5, width // 5)
        if dimensions < 8:
            return self
        vectors = self._sparse(sample)
        start = np.random.default_rng(0).standard_normal((len(sample), dimensions + 16), np.float32)
        subjects = principal_components(vectors, width, start).of(vectors)
        vectoriser = replace(self, topicality=topicality(vectors, subjects, width).astype(np.float16))
        vectors = vectoriser._sparse(sample)
        basis, centre = stretched(principal_components(vectors, width, subjects), vectors, dimensions)
        scales = np.abs(basis).max(1, initial=1e-9) / 15
        components = np.rint(basis / scales[:, None]).astype(np.int8)
        return replace(vectoriser, components=components, component_scales=scales, lsa_centre=centre)


@kernel
def _weigh(
    indptr: NDArray,
    terms: NDArray,
    counts: NDArray,
    flags: NDArray,
    place_of_term: NDArray,
    idf: NDArray,
    spare: int,
    repeats: NDArray,
    emphasis: NDArray,
    lead: NDArray,
) -> tuple:
    columns, values = np.empty(len(terms), np.uint32), np.empty(len(terms), np.float32)
    known, row = len(idf) - 1, 0
    for entry, term in enumerate(terms):
        while entry >= indptr[row + 1]:
            row += 1
        place, weight = place_of_term[term], repeats[counts[entry]] * emphasis[flags[entry]]
        weight *= lead[min(entry - indptr[row], len(lead) - 1)]
        if place:
            columns[entry], values[entry] = place - 1, weight * idf[place - 1]
        else:
            columns[entry] = known + (term & (spare - 1))
            values[entry] = weight * (idf[known] if term & spare else -idf[known])
    return columns, values
