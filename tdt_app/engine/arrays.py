"""What reductions and filters accept: dense or sparse rows, and one class or a row of topics for each."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from tdt_app.engine.matrices import Matrix, dense
from tdt_app.engine.policy import UNJUDGED
from tdt_app.errors import InputError
from tdt_app.language import tr

LARGEST_COVARIANCE = 2000  # dimensions; beyond this no square matrix of them is formed


def rows_to_fit(estimator: Any, X: Any) -> Matrix:
    return _canonical(validate_data(estimator, X, accept_sparse="csr", dtype=np.float64))


def rows_to_score(estimator: Any, X: Any) -> Matrix:
    check_is_fitted(estimator)
    return _canonical(validate_data(estimator, X, accept_sparse="csr", dtype=np.float64, reset=False))


def labelled_rows(estimator: Any, X: Any, y: Any, reset: bool = True) -> tuple[Matrix, np.ndarray]:
    """The rows, and either a class for each or documents × topics: 1 for yes, 0 for no, `UNJUDGED` for unknown."""
    X, y = validate_data(estimator, X, y, accept_sparse="csr", dtype=np.float64, multi_output=True, reset=reset)
    y = dense(y)
    # A single column is one topic only as booleans or bytes: otherwise, by convention, it is a column of classes.
    if y.ndim == 1 or (y.shape[1] == 1 and y.dtype not in (bool, np.int8)):
        y = column_or_1d(y, warn=True)
        check_classification_targets(y)
    elif np.isin(y, (0, 1, UNJUDGED)).all():
        y = y.astype(np.int8)
    else:
        raise InputError(tr("A matrix of topics may hold only 1, 0, and -1 for unjudged."))
    return _canonical(X), y


def _canonical(X: Matrix) -> Matrix:
    """A sparse array, for which `*` is elementwise as it is for a dense one, with each cell stored once."""
    if not sparse.issparse(X):
        return X
    X = sparse.csr_array(X, copy=not X.has_canonical_format)
    X.sum_duplicates()
    return X
