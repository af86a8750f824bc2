"""What all filters share."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from tdt_app.engine.arrays import labelled_rows, rows_to_score
from tdt_app.engine.filters.decision_rules import NEVER, DecisionRule, leads
from tdt_app.engine.matrices import Matrix, dense
from tdt_app.errors import InputError
from tdt_app.language import tr


class Filter(ClassifierMixin, BaseEstimator):
    """Given a class for each document, picks one class. Given documents × topics, decides each topic on its own.

    Both are *contests* between classes: one contest among them all, or one for each topic, between it and the
    background of everything else. A document marked -1 for a topic is on neither side.
    """

    rule_: DecisionRule

    def fit(self, X: Any, y: Any) -> Self:
        X, y = labelled_rows(self, X, y)
        self._name_classes(y, y)
        self._fit(X, self._members(y))
        return self

    # As in scikit-learn, naive Bayes has none: its conformance suite feeds that method's owners negative values.
    @available_if(lambda self: not get_tags(self).input_tags.positive_only)
    def decision_function(self, X: Any) -> np.ndarray:
        """The margins; of two classes, only the second's."""
        margins = self.margins(X)
        return margins[:, 1] if len(self.classes_) == 2 and not self.multilabel_ else margins

    def margins(self, X: Any) -> np.ndarray:
        """Documents × classes (or topics): by how much each beats its best rival."""
        scores = self._contest_scores(X)
        return leads(scores) if self.multilabel_ else over_rivals(scores[:, 0])

    def predict(self, X: Any) -> np.ndarray:
        scores = self._contest_scores(X)
        if self.multilabel_:
            return (leads(scores) > 0).astype(int)
        return self.classes_[scores[:, 0].argmax(axis=1)]

    def _fit(self, X: Matrix, members: np.ndarray) -> None:
        """Set `rule_`. `members` is documents × classes (or topics), of 1, 0 and `UNJUDGED`."""
        raise NotImplementedError

    def _scores(self, X: Matrix) -> np.ndarray:
        """Documents × contests × classes; the highest wins its contest."""
        return self.rule_.scores(X)

    def _contest_scores(self, X: Any) -> np.ndarray:
        return self._scores(rows_to_score(self, X))

    def _name_classes(self, y: np.ndarray, classes: Any) -> None:
        self.multilabel_ = y.ndim == 2
        self.classes_ = np.arange(y.shape[1]) if self.multilabel_ else np.unique(classes)

    def _members(self, y: np.ndarray) -> np.ndarray:
        members = y if y.ndim == 2 else (y[:, None] == self.classes_).astype(np.int8)
        known = members.shape[1] == len(self.classes_) if y.ndim == 2 else members.any(axis=1).all()
        if not known or self.multilabel_ != (y.ndim == 2):
            raise InputError(tr("These labels are not among those that the filter was first given."))
        return members

    def _sides(self, members: np.ndarray) -> np.ndarray:
        """Contests × classes × documents: who is on which side."""
        return np.stack([members.T == 1, members.T == 0], axis=1) if self.multilabel_ else members.T[None] == 1

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_label = True
        return tags


class Posterior(Filter):
    """A filter whose scores are the logarithms of unnormalised probabilities."""

    def predict_proba(self, X: Any) -> np.ndarray:
        scores = self._contest_scores(X)
        return expit(leads(scores)) if self.multilabel_ else softmax(scores[:, 0], axis=1)


class Summing(Filter):
    """A filter whose sufficient statistics are sums over documents, so that it learns and unlearns exactly."""

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Learn more documents. The first call names all the `classes`, unless they all occur in it."""
        first = not hasattr(self, "classes_")
        X, y = labelled_rows(self, X, y, reset=first)
        if first:
            self._name_classes(y, y if classes is None else classes)
            self._fit(X, self._members(y))
        else:
            self._add(X, self._members(y), 1)
        return self

    def forget(self, X: Any, y: Any) -> Self:
        """Unlearn documents that were learned with these labels."""
        check_is_fitted(self)
        X, y = labelled_rows(self, X, y, reset=False)
        members = self._members(y)
        if (self._sides(members).sum(axis=2) > self._sizes).any():
            raise InputError(tr("The filter cannot forget more documents of a class than it has learned."))
        self._add(X, members, -1)
        return self

    def _statistics(self, X: Matrix, groups: sparse.csr_array) -> list[np.ndarray]:
        """Sums over each group of documents; `groups` is groups × documents."""
        return [dense(groups @ X)]

    def _derive(self, *statistics: np.ndarray) -> DecisionRule:
        """Work out the rule from `_sizes` and the statistics, each as contests × classes × ...."""
        raise NotImplementedError

    def _fit(self, X: Matrix, members: np.ndarray) -> None:
        self.sums_ = self._sums(X, members)
        self._refresh()

    def _add(self, X: Matrix, members: np.ndarray, sign: int) -> None:
        self.sums_ = [held + sign * change for held, change in zip(self.sums_, self._sums(X, members), strict=True)]
        self._refresh()

    def _sums(self, X: Matrix, members: np.ndarray) -> list[np.ndarray]:
        sides = self._sides(members)
        groups = sides.reshape(-1, len(members))
        # A background is nearly every document: it is quicker to sum those outside it, and take them from the total.
        large = groups.mean(axis=1) > 0.5
        summed = sparse.csr_array(np.vstack([groups ^ large[:, None], np.ones(len(members), bool)]), dtype=float)
        statistics = [summed.sum(axis=1), *self._statistics(X, summed)]
        for sums in statistics:
            sums[:-1][large] = sums[-1] - sums[:-1][large]
        return [sums[:-1].reshape(*sides.shape[:2], *sums.shape[1:]) for sums in statistics]

    def _refresh(self) -> None:
        self._sizes, *statistics = self.sums_
        rule = self._derive(*statistics)
        self.rule_ = replace(rule, offsets=np.where(self._sizes > 0, rule.offsets, NEVER))

    def _means(self, sums: np.ndarray) -> np.ndarray:
        return sums / np.maximum(self._sizes, 1)[..., None]


def over_rivals(scores: np.ndarray) -> np.ndarray:
    """Each score less the best other one in its row."""
    ranked = np.sort(scores, axis=1)
    best, second = ranked[:, -1:], ranked[:, -2:][:, :1]
    return scores - np.where(scores == best, second, best)


def log_priors(sizes: np.ndarray, priors: Any) -> np.ndarray:
    """Contests × classes. `priors` is None for the labelled shares, "equal", or a share for each class or topic."""
    if priors is None:
        shares = sizes
    elif isinstance(priors, str) and priors == "equal":
        shares = np.ones(sizes.shape)
    else:
        shares = np.asarray(priors, dtype=float)
        if shares.shape == sizes.shape[:1] and sizes.shape[1] == 2:
            shares = np.column_stack([shares, 1 - shares])
        if shares.size != sizes.size or (shares < 0).any() or not shares.any():
            raise InputError(tr("Give one share for each class, and none below zero."))
        shares = shares.reshape(sizes.shape)
    return np.log(np.maximum(shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-300), 1e-300))
