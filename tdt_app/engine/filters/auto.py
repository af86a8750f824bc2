"""The default filter as an estimator, so that it can be compared with the others."""

import numpy as np
from scipy import sparse
from sklearn.utils import Tags
from sklearn.utils.validation import check_non_negative

from tdt_app.engine.filters.base import Filter
from tdt_app.engine.matrices import Matrix
from tdt_app.engine.routing.auto import AutoRouter
from tdt_app.engine.routing.held import HeldCollection, labels_from, margins
from tdt_app.engine.terms import TERMS, Bags
from tdt_app.engine.terms.bags import MAX_COUNT


class AutoFilter(Filter):
    """The filter that a project uses unless told otherwise. It weights terms itself, so give it *counts*.

    `representative` says that the documents are a fair sample of what will come, with no subject missing.
    """

    def __init__(self, representative: bool = True) -> None:
        self.representative = representative

    def _fit(self, X: Matrix, members: np.ndarray) -> None:
        check_non_negative(X, type(self).__name__)
        self.model_ = AutoRouter().fit(HeldCollection(_bags(X)), labels_from(members, self.representative))

    def _scores(self, X: Matrix) -> np.ndarray:
        scores = margins(self.model_, _bags(X), len(self.classes_), self.multilabel_)
        return scores[:, :, None] if self.multilabel_ else scores[:, None]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # on the dense normal blobs that the tag refers to
        return tags


def _bags(X: Matrix) -> Bags:
    """The columns are the caller's own terms, which the table of term vectors does not know."""
    rows = sparse.csr_array(X > 0).multiply(X).tocsr()
    counts = np.ceil(rows.data).clip(1, MAX_COUNT).astype(np.uint8)
    terms, meaningless = (rows.indices % TERMS).astype(np.int32), np.zeros((rows.shape[0], 1), np.float32)
    return Bags(rows.indptr.astype(np.int64), terms, counts, np.zeros_like(counts), meaningless)
