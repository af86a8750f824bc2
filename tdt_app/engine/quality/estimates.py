"""How right a topic's list is now: precision, recall and F1, with 95% credible intervals.

A judged document counts as its verdict says. The unjudged ones are imputed from the filter's probabilities, after a
Bayesian logistic recalibration whose prior says how far off those usually are. Only documents drawn at random update
that prior, because the ones that an analyst chooses to judge are mostly errors.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

# The verdict on a document drawn at random, with the filter's decision at the draw and the `corrections` before it.
ANSWER = np.dtype([("probability", "f8"), ("accepted", "?"), ("relevant", "?"), ("corrections", "f8")])
SIMULATIONS = 1000
# Documents are grouped in cells by the filter's log-odds: first the accepted ones, then the rejected ones.
_LEVELS = np.arange(7, -12.5, -0.5)
_LOG_ODDS, IS_ACCEPTED = np.tile(_LEVELS, 2), np.repeat([True, False], len(_LEVELS))
_BUMPS = np.exp(-(((_LOG_ODDS[:, None] - np.arange(-12, 7, 3)) / 3) ** 2))
_IS_CLEAR = ~IS_ACCEPTED & (_LOG_ODDS < -4)
_STRAYS, _STRAYS_SHAPE = 0.05, 0.2  # their mean number is this share of the topic's list
_HALF_TAUGHT = 30  # with so many corrections, a topic's prior is halfway from `new` to `taught`
_FEW_CORRECTIONS = 3  # added to both counts when an answer's age is measured in corrections


class Miscalibration(NamedTuple):
    """How a topic's true log-odds depend on the filter's: on average, and with what standard deviation."""

    accepted_shift: float
    rejected_shift: float
    slope: float
    shift_spread: float
    slope_spread: float


class Prior(NamedTuple):
    """A topic moves from `new` towards `taught` as it is corrected. `research/quality.py` fits both."""

    new: Miscalibration
    taught: Miscalibration
    drift: float = 0.2  # the share of the variance that is new with each refit, so that no earlier answer removes it


PRIOR = Prior(Miscalibration(0.32, 1.23, 1.64, 2.12, 0.1), Miscalibration(1.19, 0.7, 1.47, 2.4, 0.35))


class Evidence(NamedTuple):
    """What is known of one topic."""

    found: int  # documents judged to belong
    corrections: int  # verdicts that told the filter something: all but those that confirm a rejection
    probabilities: NDArray  # of the unjudged documents, or of a sample of them
    accepted: NDArray[np.bool_]
    weights: NDArray  # how many documents each of those stands for
    answers: NDArray  # of ANSWER
    most_left: float = np.inf  # relevant among the unjudged, if a stopping test has bounded that


class Figure(NamedTuple):
    """Not a number where it is undefined, as precision is when the list is empty."""

    value: float
    low: float
    high: float


class Figures(NamedTuple):
    precision: Figure
    recall: Figure
    f: Figure


class Curve(NamedTuple):
    """The list at each threshold, from the strictest down."""

    precision: NDArray
    recall: NDArray
    threshold: NDArray

    @property
    def break_even(self) -> float:
        """Precision where recall catches up with it."""
        return float(np.interp(0, np.maximum.accumulate(self.recall - self.precision), self.precision))


class Posterior(NamedTuple):
    """What the truth could well be, for one topic or for several together."""

    found: int
    sizes: NDArray  # unjudged documents in each cell
    relevant: NDArray  # simulations × cells

    @staticmethod
    def total(parts: Sequence["Posterior"]) -> "Posterior":
        nothing = Posterior(0, np.zeros(len(_LOG_ODDS)), np.zeros((SIMULATIONS, len(_LOG_ODDS)), np.float32))
        return Posterior._make(map(sum, zip(nothing, *parts, strict=True)))

    def figures(self) -> Figures:
        listed = np.full(SIMULATIONS, self.found + self.sizes[IS_ACCEPTED].sum())
        hits = self.found + self.relevant[:, IS_ACCEPTED].sum(axis=1, dtype=float)
        belong = hits + self.relevant[:, ~IS_ACCEPTED].sum(axis=1, dtype=float)
        return Figures(*(_share(hits, whole) for whole in (listed, belong, (listed + belong) / 2)))

    def curve(self) -> Curve | None:
        """None unless some documents are unjudged and some are likely to belong."""
        used = np.flatnonzero(self.sizes)
        hits = self.found + self.relevant[:, used].cumsum(axis=1, dtype=float)
        if not len(used) or not np.median(hits[:, -1]):
            return None
        hits = hits[hits[:, -1] > 0]
        precision = np.median(hits, axis=0) / (self.found + self.sizes[used].cumsum())
        return Curve(precision, np.median(hits / hits[:, -1:], axis=0), expit(_LOG_ODDS[used] - 0.25))


def posterior(evidence: Evidence, seed: int, prior: Prior = PRIOR) -> Posterior:
    """The same evidence and seed always give the same result. Topics that are to be added up need different seeds."""
    rng = np.random.default_rng([1, seed])
    sizes = cell_sizes(evidence)
    centre, basis = recalibration(prior, evidence.corrections)
    # A filter errs alike on all topics of a project, so half of the variance is common to all seeds.
    own, common = (each.standard_normal((SIMULATIONS, basis.shape[1])) for each in (rng, np.random.default_rng(0)))
    lasting = _updated((own + common) / 2**0.5, centre, basis, evidence)
    coefficients = (1 - prior.drift) ** 0.5 * lasting + prior.drift**0.5 * rng.standard_normal(lasting.shape)
    used, relevant = np.flatnonzero(sizes), np.zeros((SIMULATIONS, len(sizes)), np.float32)
    relevant[:, used] = rng.binomial(sizes[used].astype(int), expit(centre[used] + coefficients @ basis[used].T))
    relevant += _strays(rng, evidence, sizes, relevant)
    relevant *= np.minimum(evidence.most_left / np.maximum(relevant.sum(axis=1, keepdims=True), 1), 1)
    return Posterior(evidence.found, sizes, relevant)


def _strays(rng: np.random.Generator, evidence: Evidence, sizes: NDArray, relevant: NDArray) -> NDArray:
    """Further relevant documents, simulations × cells, that the filter takes for clear rejections.

    No recalibration foresees a side of the topic that the filter has never met. There is seldom one, so their number
    has a gamma prior with a long tail. Only reading clear rejections at random shortens it.
    """
    clear = sizes * _IS_CLEAR
    sampled = _IS_CLEAR[_cells(evidence.answers["probability"], evidence.answers["accepted"])].sum()
    topic_size, total = evidence.found + relevant[:, IS_ACCEPTED].sum(axis=1) + 1, max(clear.sum(), 1)
    strays = rng.poisson(rng.gamma(_STRAYS_SHAPE, 1 / (_STRAYS_SHAPE / _STRAYS / topic_size + sampled / total)))
    return np.minimum(np.outer(strays, clear / total), sizes - relevant)


def cell_sizes(evidence: Evidence) -> NDArray:
    return np.bincount(_cells(evidence.probabilities, evidence.accepted), evidence.weights, len(_LOG_ODDS)).round()


def _cells(probabilities: NDArray, accepted: NDArray[np.bool_]) -> NDArray[np.int64]:
    levels = (2 * (_LEVELS[0] - logit(probabilities))).round().clip(0, len(_LEVELS) - 1)
    return levels.astype(np.int64) + len(_LEVELS) * ~accepted


def recalibration(prior: Prior, corrections: int) -> tuple[NDArray, NDArray]:
    """Each cell's true log-odds are `centre + basis @ coefficients`, with standard normal coefficients.

    Besides a shift and a slope there are local bumps, so that enough answers can overrule any shape of error.
    """
    now = Miscalibration(*np.average([prior.new, prior.taught], axis=0, weights=[_HALF_TAUGHT, corrections]))
    centre = now.slope * _LOG_ODDS + np.where(IS_ACCEPTED, now.accepted_shift, now.rejected_shift)
    shifts = np.column_stack([np.full(len(centre), 0.7), 0.5 * IS_ACCEPTED, 0.5 * ~IS_ACCEPTED, 0.5 * _BUMPS])
    return centre, np.column_stack([now.shift_spread * shifts, now.slope_spread * _LOG_ODDS])


def _updated(noise: NDArray, centre: NDArray, basis: NDArray, evidence: Evidence) -> NDArray:
    """Draws from the prior, made into draws from the posterior by Laplace's method and importance resampling."""
    from scipy.optimize import minimize

    if not len(answers := evidence.answers):
        return noise
    # An answer tested the filter of its day, so it counts for less the more has been taught since.
    worth = np.minimum((answers["corrections"] + _FEW_CORRECTIONS) / (evidence.corrections + _FEW_CORRECTIONS), 1)
    used, cell = np.unique(_cells(answers["probability"], answers["accepted"]), return_inverse=True)
    asked, yes = np.bincount(cell, worth), np.bincount(cell, worth * answers["relevant"])
    centre, basis = centre[used], basis[used]

    def loss(coefficients: NDArray) -> NDArray:
        log_odds = centre + coefficients @ basis.T
        return np.logaddexp(0, log_odds) @ asked - log_odds @ yes + (coefficients**2).sum(axis=-1) / 2

    def gradient(coefficients: NDArray) -> NDArray:
        return (expit(centre + basis @ coefficients) * asked - yes) @ basis + coefficients

    mode = minimize(loss, np.zeros(basis.shape[1]), jac=gradient, method="L-BFGS-B").x
    chance = expit(centre + basis @ mode)
    curvature = basis.T * (asked * chance * (1 - chance)) @ basis + np.eye(len(mode))
    drawn = mode + noise @ np.linalg.inv(np.linalg.cholesky(curvature))
    importance = np.exp(loss(mode) - loss(drawn) + (noise**2).sum(axis=1) / 2)
    evenly = (np.arange(SIMULATIONS) + 0.5) / SIMULATIONS
    return drawn[np.searchsorted(importance.cumsum() / importance.sum(), evenly)]


def _share(part: NDArray, whole: NDArray) -> Figure:
    if not np.median(whole):
        return Figure(np.nan, np.nan, np.nan)
    return Figure(*np.quantile(part[whole > 0] / whole[whole > 0], [0.5, 0.025, 0.975]).tolist())
