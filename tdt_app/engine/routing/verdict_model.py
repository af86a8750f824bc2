"""One language's verdicts, as the base scorers use them: an SVM, and the examples and near misses that it picks out."""

from typing import NamedTuple

import numpy as np

from tdt_app.engine.routing.feature_cache import LanguageCache
from tdt_app.engine.routing.svm import Svm, fit_svm, presumed_costs
from tdt_app.engine.routing.training_set import MOST_EXAMPLES, Verdicts
from tdt_app.engine.routing.vectors import Floats, Rows

_PRESUMED = 1500  # unjudged documents that the SVM presumes to be counter-examples
_SINGLE_REJECTION_COST = 0.35  # those are near misses, and at full cost they would cut into the topic
_NEAR_MISS = -0.9  # a counter-example with a lower margin was never in doubt
_NEAREST_REJECTED, _OTHER_REJECTED = 256, 64


class VerdictModel(NamedTuple):
    svm: Svm
    examples: Rows  # the latest, as indices into the verdicts
    rejected: Rows  # likewise: the nearest first, and then some of the rest
    rejected_shares: Floats  # how many verdicts each stands for
    near_misses: int  # so many of `rejected`

    @staticmethod
    def fit(language: LanguageCache, verdicts: Verdicts) -> "VerdictModel":
        relevant = verdicts.relevant
        examples, rejected, svm = np.flatnonzero(relevant), np.flatnonzero(~relevant), _svm(language, verdicts)
        # A single rejection is a near miss whatever its margin: the analyst would not have met it otherwise.
        nearness = svm.held_out[rejected] + 10 * ~verdicts.complete[rejected]
        order = np.argsort(-nearness)
        step = len(order[_NEAREST_REJECTED:]) // _OTHER_REJECTED + 1
        kept = rejected[np.append(order[:_NEAREST_REJECTED], order[_NEAREST_REJECTED + step // 2 :: step])]
        shares = verdicts.shares[kept] * np.where(np.arange(len(kept)) < _NEAREST_REJECTED, 1, step)
        near_misses = min(int(np.count_nonzero(nearness > _NEAR_MISS)), _NEAREST_REJECTED)
        return VerdictModel(svm, examples[-MOST_EXAMPLES:], kept, shares.astype(np.float32), near_misses)


def _svm(language: LanguageCache, verdicts: Verdicts) -> Svm:
    """With no example in this language, one that rejects everything alike."""
    relevant, width = verdicts.relevant, language.vectoriser.width
    if not relevant.any():
        weights = np.zeros(width, np.float32), np.zeros(language.vectoriser.dimensions, np.float32)
        return Svm(*weights, -1.0, np.full(len(relevant), -1, np.float32))
    presumed = np.flatnonzero(~verdicts.is_judged)[:_PRESUMED]
    costs = np.where(verdicts.complete | relevant, 1, _SINGLE_REJECTION_COST)
    costs = np.append(costs, presumed_costs(int(relevant.sum()), len(presumed)))
    places, is_example = np.append(verdicts.places, presumed), np.append(relevant, np.zeros(len(presumed), bool))
    return fit_svm(language.vectors, places, is_example, costs, width)
