"""The documents under review, as vectors held in memory."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import vq
from scipy.sparse import csr_array

from tdt_app.engine.embedding import embed
from tdt_app.engine.review.neighbours import blending
from tdt_app.engine.terms import IN_TITLE, LANGUAGES, NUMBER, TERMS, Bags, languages
from tdt_app.engine.terms.weights import unit_rows

Rows = NDArray[np.int64]
Floats = NDArray[np.float32]

_NEIGHBOURS_SHARE = 0.8
_TITLE_COUNT = 4  # added to the count of a title's term
# Both parts of TF-IDF are damped, since common words in passing ("randomised", "adults") often decide a review.
_TF_WEIGHT, _IDF_POWER = 0.7, 0.85
_NUMBER_WEIGHT = 0.3  # a number is rare, and so would weigh much, but seldom says what a text is about
_FEW_DOCUMENTS = 10  # a language's mean is shrunk as if by so many at the origin
_DOCUMENTS_A_PART, _MOST_PARTS = 150, 8  # in each language


class Vectors(NamedTuple):
    terms: csr_array  # sublinear TF-IDF, of unit length
    meanings: Floats  # embeddings less their language's mean, of unit length
    languages: NDArray[np.uint8]


class Pool:
    def __init__(self, rows: Rows, bags: Bags, is_typical: NDArray[np.bool_], keywords: Bags) -> None:
        """`rows` ascend. Frequencies come from the typical ones, and the terms of `keywords` get columns too."""
        self.rows, self._is_typical = rows, is_typical
        is_used = np.zeros(TERMS, bool)
        is_used[bags.terms] = is_used[keywords.terms] = True
        # Column 0 takes the terms that the pool lacks. They count towards a vector's length alone.
        self.column_of = np.cumsum(is_used, dtype=np.int32) * is_used
        typical = bags.take(np.flatnonzero(is_typical))
        counts = np.bincount(self.column_of[typical.terms], minlength=is_used.sum() + 1)
        self.frequencies = ((counts + 1) / (len(typical) + 2)).astype(np.float32)  # of each column, as a share
        meanings, spoken = embed(typical), languages(typical)
        self._centres = np.array(
            [meanings[spoken == each].sum(axis=0) / ((spoken == each).sum() + _FEW_DOCUMENTS) for each in LANGUAGES],
            np.float32,
        )
        self.language_shares = (np.bincount(spoken, minlength=len(LANGUAGES)) + 0.5) / (len(spoken) + 1)
        self.vectors = self.vectorise(bags)
        self.centroid = (is_typical / max(len(typical), 1)).astype(np.float32) @ self.vectors.terms
        self.blending = blending(self.vectors.terms, _NEIGHBOURS_SHARE)
        self.is_empty = np.diff(bags.indptr) == 0

    def vectorise(self, bags: Bags, centred: bool = True) -> Vectors:
        columns = self.column_of[bags.terms]
        counts = bags.counts + np.float32(_TITLE_COUNT) * (bags.flags & IN_TITLE > 0)
        weights = (1 + _TF_WEIGHT * np.log(counts)) * ((1 - np.log(self.frequencies)) ** _IDF_POWER)[columns]
        weights[bags.flags & NUMBER > 0] *= _NUMBER_WEIGHT
        values = unit_rows(bags.indptr, weights)
        terms = csr_array(
            (values * (columns > 0), columns, bags.indptr.astype(np.int32)), (len(bags), len(self.frequencies))
        )
        meanings, spoken = embed(bags), languages(bags)
        if centred:
            meanings = meanings - self._centres[spoken] * meanings.any(axis=1, keepdims=True)
            meanings /= np.linalg.norm(meanings, axis=1, keepdims=True) + np.float32(1e-9)
        return Vectors(terms, meanings, spoken)

    def places(self, rows: Rows) -> Rows:
        """Of those of these rows that it holds, in their order."""
        places = np.searchsorted(self.rows, rows)
        return places[np.append(self.rows, -1)[places] == rows]

    @cached_property
    def parts(self) -> Rows:
        """For each document, its distinct part of the collection: a k-means cluster of meaning, in one language."""
        from sklearn.cluster import KMeans

        parts = self.vectors.languages.astype(np.int64) * _MOST_PARTS
        for language in LANGUAGES:
            is_own = self.vectors.languages == language
            typical = np.unique(self.vectors.meanings[is_own & self._is_typical][:4000], axis=0)
            if (count := min(len(typical) // _DOCUMENTS_A_PART, _MOST_PARTS)) > 1:
                centres = KMeans(count, n_init=1, max_iter=20, random_state=0).fit(typical).cluster_centers_
                parts[is_own] += vq(self.vectors.meanings[is_own], centres)[0]
        return parts
