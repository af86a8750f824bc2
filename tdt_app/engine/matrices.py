"""Rows that may be dense or sparse."""

from typing import Any

import numpy as np
from scipy import sparse

Matrix = Any  # a numpy array or a scipy CSR array, one row a document


def dense(X: Matrix) -> np.ndarray:
    return X.toarray() if sparse.issparse(X) else np.asarray(X)


def squared_lengths(X: Matrix) -> np.ndarray:
    return (X * X).sum(axis=1)
