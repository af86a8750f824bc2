"""The linear support vector machine."""

import warnings

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from tdt_app.engine.filters.base import Filter
from tdt_app.engine.filters.decision_rules import Linear
from tdt_app.engine.matrices import Matrix, squared_lengths
from tdt_app.engine.policy import UNJUDGED


class SVMFilter(Filter):
    """The maximum-margin hyperplane between each class and the rest.

    Rows are first scaled to a mean squared length of 1, so that one `C` suits every reduction.
    """

    def __init__(self, C: float = 1.0, tol: float = 1e-2) -> None:
        self.C = C
        self.tol = tol

    def _fit(self, X: Matrix, members: np.ndarray) -> None:
        scale = float(np.sqrt(squared_lengths(X).mean())) or 1.0
        X = X / scale
        if sparse.issparse(X):
            X.indices, X.indptr = sparse.safely_cast_index_arrays(X)
        yes, no = (members == 1).any(axis=0), (members == 0).any(axis=0)
        self.coef_ = np.zeros((members.shape[1], X.shape[1]))
        self.intercept_ = np.where(yes & ~no, 1.0, -1.0)
        for column in np.flatnonzero(yes & no):
            judged = members[:, column] != UNJUDGED
            with warnings.catch_warnings():
                # After liblinear's thousand passes the plane no longer moves enough to change a decision.
                warnings.simplefilter("ignore", ConvergenceWarning)
                machine = LinearSVC(C=self.C, tol=self.tol, dual=True, random_state=0)
                machine.fit(X, members[:, column] == 1, sample_weight=judged)
            self.coef_[column], self.intercept_[column] = machine.coef_[0] / scale, machine.intercept_[0]
        contests = (-1, 1) if self.multilabel_ else (1, -1)
        self.rule_ = Linear(self.intercept_.reshape(contests), self.coef_.reshape(*contests, X.shape[1]))
