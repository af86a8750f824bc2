"""Precision, recall and F of a weighted sample, with 95% intervals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.quality.evidence import WINDOW, Sample

FEWEST_AUDITS = 20
_SIMULATIONS = 2000


class Figure(NamedTuple):
    """Not a number where it is undefined, as precision is when nothing was accepted."""

    value: float
    low: float
    high: float


class Figures(NamedTuple):
    precision: Figure
    recall: Figure
    f: Figure


class Advice(NamedTuple):
    """So many more audit answers would bring the wider interval to about ± `margin` (not a number if unknown)."""

    more: int
    margin: float


def can_speak(sample: Sample) -> bool:
    """Whether the audit is large enough for its intervals to be trusted."""
    return int(sample.drawn.sum()) >= FEWEST_AUDITS


def estimate(sample: Sample) -> Figures:
    """The interval covers the doubt about unjudged documents. With none, as in a plain count, it is a point."""
    rng = np.random.default_rng(0)  # the same evidence always shows the same interval
    known = sample.weight * ~sample.drawn
    wrong = sample.accepted != sample.relevant
    misses, false_alarms = (
        known[wrong & (sample.accepted == side)].sum() + sample.unjudged[side] * _error_rate(sample, side, rng)
        for side in (0, 1)
    )
    hits = np.maximum(known[sample.accepted].sum() + sample.unjudged[1] - false_alarms, 0)
    return Figures(*(_figure(hits, errors) for errors in (false_alarms, misses, (false_alarms + misses) / 2)))


def advise(sample: Sample, topics: int) -> Advice:
    """How many more audit answers would help: none once the window is full, when they only keep the figures fresh."""
    count = int(sample.drawn.sum())
    if not can_speak(sample):
        return Advice(FEWEST_AUDITS - count, np.nan)
    widths = [figure.high - figure.low for figure in estimate(sample)[:2]]
    more = min(-(-count // 10) * 10, WINDOW * topics - count)
    return Advice(more, float(np.fmax.reduce(widths) / 2 * np.sqrt(count / (count + more))))


def _error_rate(sample: Sample, side: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """The error rate among one side's unjudged documents: the estimate first, then values that it could well have.

    A Bayesian bootstrap, with half an imagined error and half an imagined success of average weight. With equal
    weights that is Jeffreys' interval. The imagined error keeps "no miss was drawn" from meaning "there is none".
    """
    chosen = sample.drawn & (sample.accepted == side)
    weight, wrong = sample.weight[chosen], sample.relevant[chosen] != side
    if not len(weight):
        return np.r_[0.5, rng.beta(0.5, 0.5, _SIMULATIONS)]
    totals = []
    for part in (weight[wrong], weight[~wrong]):
        mean, variance = part.sum() + weight.mean() / 2, part @ part + weight.mean() ** 2 / 2
        totals.append(np.r_[part.sum(), rng.gamma(mean**2 / variance, variance / mean, _SIMULATIONS)])
    return totals[0] / (totals[0] + totals[1])


def _figure(hits: NDArray[np.float64], errors: NDArray[np.float64]) -> Figure:
    if hits[0] + errors[0] < 1e-9:
        return Figure(np.nan, np.nan, np.nan)
    shares = hits / np.maximum(hits + errors, 1e-12)
    low, high = np.quantile(shares[1:], [0.025, 0.975])
    return Figure(float(shares[0]), float(min(low, shares[0])), float(max(high, shares[0])))
