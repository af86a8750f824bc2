"""From bags of hashed terms to the narrow TF-IDF matrix that reductions and filters take."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tdt_app.engine.terms import Bags, Frequencies
from tdt_app.engine.terms.weights import tf_idf

_COMMON_WEIGHT = 0.25  # of a function word, which a handful of documents cannot show to be one


@dataclass(frozen=True)
class Vocabulary:
    """A column for each frequent term. Other terms share the spare columns that follow, or are dropped if none do."""

    terms: np.ndarray  # ascending
    idf: np.ndarray  # of every column

    @staticmethod
    def of(bags: Bags, most: int, spare: int = 0) -> "Vocabulary":
        terms, counts = np.unique(bags.terms, return_counts=True)
        terms = np.sort(terms[np.argsort(-counts, kind="stable")[:most]])
        idf = Frequencies(bags).idf(terms)
        return Vocabulary(terms, np.append(idf, np.full(spare if len(terms) else max(spare, 1), idf.max(initial=0.1))))

    def columns(self, bags: Bags) -> np.ndarray:
        """The column of each entry of `bags`, or -1 if it is dropped."""
        places, spare = np.searchsorted(self.terms, bags.terms), len(self.idf) - len(self.terms)
        known = np.append(self.terms, -1)[places] == bags.terms
        return np.where(known, places, len(self.terms) + bags.terms % spare if spare else -1).astype(np.int32)

    def vectors(self, bags: Bags) -> sparse.csr_array:
        """Sublinear TF-IDF rows of unit length."""
        columns = self.columns(bags)
        weights = tf_idf(bags, self.idf[columns] * (columns >= 0), _COMMON_WEIGHT).astype(float)
        rows = sparse.csr_array(
            (weights, columns.clip(min=0), bags.indptr.astype(np.int32)), (len(bags), len(self.idf))
        )
        rows.sum_duplicates()
        rows.eliminate_zeros()
        return rows
