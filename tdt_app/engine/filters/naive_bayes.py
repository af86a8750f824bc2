"""Naive Bayes: terms are taken to be independent."""

from typing import Any, Literal

import numpy as np
from scipy import sparse
from sklearn.utils import Tags
from sklearn.utils.validation import check_non_negative

from tdt_app.engine.filters.base import Posterior, Summing, log_priors
from tdt_app.engine.filters.decision_rules import Linear
from tdt_app.engine.matrices import Matrix, dense
from tdt_app.errors import InputError
from tdt_app.language import tr


class NaiveBayesFilter(Posterior, Summing):
    """`alpha` is the smoothing, and `priors` is None to estimate them, "equal", or the shares.

    `informed` spreads the smoothing by how common each term is overall, and ignores a term that no class has. Even
    smoothing makes a class with few documents look like one that favours rare terms.

    The multinomial form draws terms from a class's bag. The Bernoulli form looks at which terms are present and
    which absent. The complement form prefers the class whose *other* classes fit worst, and uses no priors.
    """

    def __init__(
        self,
        form: Literal["multinomial", "bernoulli", "complement"] = "multinomial",
        alpha: float = 0.1,
        priors: Any = None,
        informed: bool = True,
    ) -> None:
        self.form = form
        self.alpha = alpha
        self.priors = priors
        self.informed = informed

    def _statistics(self, X: Matrix, groups: sparse.csr_array) -> list[np.ndarray]:
        check_non_negative(X, type(self).__name__)
        return [dense(groups @ ((X > 0).astype(float) if self.form == "bernoulli" else X))]

    def _derive(self, *statistics: np.ndarray) -> Linear:
        counts = statistics[0].clip(min=0)
        alpha: Any = max(self.alpha, 1e-12)
        alpha_absent = alpha
        if self.informed:
            overall = counts.sum(axis=1, keepdims=True) + alpha
            unseen = self._sizes.sum(axis=1)[:, None, None] + 2 * alpha - overall
            scale = alpha / overall.mean(axis=2, keepdims=True)
            alpha, alpha_absent = scale * overall, scale * unseen
        offsets = log_priors(self._sizes, self.priors)
        if self.form == "multinomial":
            weights = _log_shares(counts + alpha)
        elif self.form == "complement":
            weights = -_log_shares(counts.sum(axis=1, keepdims=True) - counts + alpha)
            offsets = np.zeros(self._sizes.shape)
        elif self.form == "bernoulli":
            sizes = self._sizes[..., None]
            absent = np.log((sizes - counts).clip(min=0) + alpha_absent)
            weights = np.log(counts + alpha) - absent
            offsets += (absent - np.log(sizes + alpha + alpha_absent)).sum(axis=2)
        else:
            raise InputError(tr("The forms of naive Bayes are multinomial, bernoulli and complement."))
        if self.informed:
            weights *= counts.sum(axis=1, keepdims=True) > 1e-9
        return Linear(offsets, weights, by_presence=self.form == "bernoulli")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # on the dense normal blobs that the tag refers to
        return tags


def _log_shares(counts: np.ndarray) -> np.ndarray:
    return np.log(counts / counts.sum(axis=2, keepdims=True))
