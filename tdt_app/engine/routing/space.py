"""How a bag of terms becomes a vector: a vocabulary with its weights, and the principal components of a sample."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.routing.components import lengths, principal_components, stretched, topicality, unit
from tdt_app.engine.routing.vectors import Floats, Vectors
from tdt_app.engine.terms import COMMON, NAME, NUMBER, TERMS, Bags
from tdt_app.engine.terms.weights import SUBLINEAR, unit_rows

_VOCABULARY = 1 << 16
_SPARE = 1 << 15  # columns that all other terms share, with random signs, so that a word never seen can be learned
_RARE = 0.75  # the weight of a term seen at most once, against what its frequency alone would give
_IMAGINED = 20
_IDF_POWER = 0.85
_COMPONENTS = 160
_COMPONENT_TERMS = 24_000
# A text says early what it is about, so a term counts for more the sooner it first comes.
_LEAD = ((1 + np.arange(512) / 10) ** -0.3).astype(np.float32)
_REPEATS = SUBLINEAR**0.75
_FLAGS = np.arange(256)
_EMPHASIS = (np.where(_FLAGS & COMMON, 0.65, 1) * np.where(_FLAGS & NUMBER, 0.6, 1)).astype(np.float32)


@dataclass(frozen=True)
class Space:
    terms: NDArray[np.int32]  # by column, the most frequent first
    idf: NDArray[np.float16]  # by column, and last that of any other term
    named: NDArray[np.float16]  # likewise: how often it is written as a name
    topicality: NDArray[np.float16]  # of the leading columns, a further factor in their weight
    components: NDArray[np.int8]  # leading columns × dimensions; 31 levels are enough, and keep projects small
    component_scales: Floats
    centre: Floats
    embedding_centre: Floats

    @staticmethod
    def of(sample: Bags, reduce: bool) -> Space:
        counts = np.bincount(sample.terms, minlength=TERMS)
        terms = np.flatnonzero(counts)
        size = min(_VOCABULARY, max(np.count_nonzero(counts > 1), _VOCABULARY // 8))
        terms = terms[np.argsort(-counts[terms], kind="stable")[:size]]
        is_name = sample.flags & NAME > 0
        named = np.bincount(sample.terms[is_name], minlength=TERMS)[terms] / (counts[terms] + 0.3)
        others_named = is_name[counts[sample.terms] == 1].sum() / (np.count_nonzero(counts == 1) + 1)
        is_common = np.append(np.isin(terms, sample.terms[sample.flags & COMMON > 0], kind="table"), False)
        counts = np.append(counts[terms], 1)
        # Imagined documents tell a tiny project that function words are common, and that its examples' words are not.
        idf = np.log((len(sample) + _IMAGINED) / (counts + 0.5 + 0.6 * _IMAGINED * is_common)) ** _IDF_POWER
        nothing = np.zeros(0, np.float32)
        space = Space(
            terms=terms.astype(np.int32),
            idf=(idf * np.where(counts > 1, 1, _RARE)).astype(np.float16),
            named=np.append(named, others_named).astype(np.float16),
            topicality=nothing.astype(np.float16),
            components=np.zeros((0, 0), np.int8),
            component_scales=nothing,
            centre=nothing,
            embedding_centre=nothing if sample.embeddings is None else sample.embeddings.sum(0) / (len(sample) + 5),
        )
        return space._reduced(sample, int(np.count_nonzero(counts > 1))) if reduce else space

    @property
    def width(self) -> int:
        return len(self.terms) + _SPARE

    @property
    def dimensions(self) -> int:
        return len(self.centre) + len(self.embedding_centre)

    def rarity(self) -> Floats:
        """By column, from 0 for a term found everywhere to 1 for one never seen."""
        known = self.idf[:-1].astype(np.float32) * _RARE / self.idf[-1]
        known **= 2.5
        known[: len(self.topicality)] /= self.topicality  # an event's own words need mark no subject
        return np.append(known, np.ones(_SPARE, np.float32))

    def naming(self) -> Floats:
        """By column, how often the term is a name."""
        return np.pad(self.named.astype(np.float32), (0, _SPARE - 1), "edge")

    def vectors(self, bags: Bags) -> Vectors:
        vectors = self._sparse(bags)
        if not self.dimensions:
            return vectors
        parts = [unit(vectors.times(self._basis) - self.centre)]
        if width := len(self.embedding_centre):
            # While the project changes its sentence model, the last filter may still be asked.
            given = bags.embeddings
            if given is None or given.shape[1] != width:
                given = np.tile(self.embedding_centre, (len(bags), 1))
            parts.append(unit(given - self.embedding_centre))
        return vectors._replace(dense=np.hstack(parts))

    def contributions(self, bag: Bags, weights: Floats, dense_weights: Floats) -> Floats:
        """What each term of one document adds to a linear score, directly and through the components."""
        vector = self._sparse(bag)
        length = lengths(vector.times(self._basis) - self.centre)[0]
        through, reduced = weights[vector.columns], vector.columns < len(self._basis)
        pull = dense_weights[: len(self.centre)] / length
        through[reduced] += self._basis[vector.columns[reduced]] @ pull
        return vector.values * through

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
        columns, values = _weigh(
            bags.indptr, bags.terms, bags.counts, bags.flags, *self._lookup, _REPEATS, _EMPHASIS, _LEAD
        )
        return Vectors(bags.indptr, columns, unit_rows(bags.indptr, values), np.zeros((len(bags), 0), np.float32))

    def _reduced(self, sample: Bags, repeated_terms: int) -> Space:
        """With principal components. A first, rough set of them tells which terms mark a subject, to weigh those up."""
        width = min(_COMPONENT_TERMS, repeated_terms, 8 * len(sample))
        dimensions = min(_COMPONENTS, len(sample) // 5, width // 5)
        if dimensions < 8:
            return self
        vectors = self._sparse(sample)
        start = np.random.default_rng(0).standard_normal((len(sample), dimensions + 16), np.float32)
        subjects = principal_components(vectors, width, start).of(vectors)
        space = replace(self, topicality=topicality(vectors, subjects, width).astype(np.float16))
        vectors = space._sparse(sample)
        basis, centre = stretched(principal_components(vectors, width, subjects), vectors, dimensions)
        scales = np.abs(basis).max(1, initial=1e-9) / 15
        components = np.rint(basis / scales[:, None]).astype(np.int8)
        return replace(space, components=components, component_scales=scales, centre=centre)


@kernel
def _weigh(
    indptr: NDArray,
    terms: NDArray,
    counts: NDArray,
    flags: NDArray,
    place_of_term: NDArray,
    idf: NDArray,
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
            columns[entry] = known + (term & (_SPARE - 1))
            values[entry] = weight * (idf[known] if term & _SPARE else -idf[known])
    return columns, values
