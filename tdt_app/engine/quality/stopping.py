"""A bound on the recall of a review that holds however often it is looked at.

The analyst reads unjudged documents in random order. A number of relevant documents left is ruled out once what was
read is 1/α times likelier under a fixed mixture of all numbers than under that one. For the true number this ratio
is a martingale, so by Ville's inequality it ever gets there with a chance of α at most. Going back to ranked
reading and sampling again later starts a new stage, whose ratio multiplies the earlier ones: the promise covers
all attempts together.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, logsumexp

# The inequality is nearly tight here. Leaving part of α unused costs a few percent more reading, and keeps the
# confidence a floor, not an average.
RISK_USED = 0.75


class Stage(NamedTuple):
    """One spell of reading in random order."""

    pool: int  # documents unjudged when it began
    read: int
    hits: int  # relevant among those read
    found: int  # relevant documents of the pool that are known by now, by whatever means


def most_left(stages: Sequence[Stage], unjudged: int, confidence: float) -> int:
    """The most relevant documents that can be among the unjudged ones, all of which were in every stage's pool."""
    left = np.arange(unjudged + 1)
    against = np.zeros(len(left))
    for stage in stages:
        likelihood = _log_likelihood(stage)
        counts = np.arange(stage.pool + 1.0)
        # Half of the mixture is on "none", as a finished review expects, so that success comes cheaply.
        mixture = logsumexp(likelihood - np.log((counts + 1) * (counts + 2)))
        against += mixture - likelihood[left + stage.found]
    return int(left[against < -np.log(RISK_USED * (1 - confidence))].max(initial=0))


def least_recall(found: int, left: int) -> float:
    return found / (found + left) if found + left else 1.0


def cost(
    stages: Sequence[Stage], unjudged: int, found: int, recall: float, confidence: float, left: float = 0.0
) -> int:
    """How many more documents the last stage must read to prove `recall`, if `left` relevant ones turn up evenly."""

    def proves(more: int) -> bool:
        hits = min(more, round(left * more / max(unjudged, 1)))
        *earlier, last = (stage._replace(found=stage.found + hits) for stage in stages)
        last = last._replace(read=last.read + more, hits=last.hits + hits)
        return least_recall(found + hits, most_left([*earlier, last], unjudged - more, confidence)) >= recall

    low, high = 0, unjudged
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if proves(middle) else (middle + 1, high)
    return low


def _log_likelihood(stage: Stage) -> NDArray[np.float64]:
    """Of what the stage read, for every number of relevant documents in its pool, up to a constant."""
    misses = stage.read - stage.hits
    possible = np.arange(stage.hits, stage.pool - misses + 1)
    others = stage.pool - possible
    likelihood = np.full(stage.pool + 1, -np.inf)
    likelihood[possible] = (
        gammaln(possible + 1) - gammaln(possible - stage.hits + 1) + gammaln(others + 1) - gammaln(others - misses + 1)
    )
    return likelihood
