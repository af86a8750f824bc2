"""Train methods on some labelled documents and try them on others. Nothing is fitted outside the training rows."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import numpy as np

from tdt_app.engine.evaluation.normal import box_m
from tdt_app.engine.filters.base import over_rivals
from tdt_app.engine.pairs import AUTO, Pair
from tdt_app.engine.policy import UNJUDGED
from tdt_app.engine.reduce import REDUCTIONS
from tdt_app.engine.reduce.vocabulary import Vocabulary
from tdt_app.engine.routers import router_for
from tdt_app.engine.routing.contract import Router
from tdt_app.engine.routing.held import HeldCollection, labels_from, margins
from tdt_app.engine.terms import Bags
from tdt_app.errors import InputError
from tdt_app.language import tr

MOST_TERMS = 50_000


@dataclass(frozen=True)
class Sample:
    """Documents and what is known of them. A row that is all `UNJUDGED` may inform a method, but is never tested."""

    bags: Bags
    labels: np.ndarray  # documents × topics
    exclusive: bool  # pick one topic for each document, rather than decide each topic as a live filter does
    representative: bool
    truth: np.ndarray  # what decisions are scored against: the labels, perhaps with more cells filled in

    @property
    def judged(self) -> np.ndarray:
        return np.flatnonzero((self.labels != UNJUDGED).any(axis=1))


@dataclass(frozen=True)
class Trial:
    rows: np.ndarray
    margins: np.ndarray  # tested rows × topics
    accepted: np.ndarray
    fit_seconds: float
    filter_seconds: float
    notes: list[str] = field(default_factory=list)


def run_trials(
    sample: Sample, pairs: Sequence[Pair], train: np.ndarray, test: np.ndarray
) -> Iterator[tuple[Pair, Trial]]:
    """Pairs that share a reduction share its fit, and each is charged its time."""
    by_class = [pair for pair in pairs if sample.exclusive and pair.filter != AUTO]
    for pair in pairs:
        if pair not in by_class:
            rows = np.union1d(train, np.delete(np.arange(len(sample.bags)), sample.judged))
            yield pair, live_trial(router_for(pair), sample, rows, test)
    for reducer in dict.fromkeys(pair.reducer for pair in by_class):
        yield from _class_trials([pair for pair in by_class if pair.reducer == reducer], sample, train, test)


def live_trial(router: Router, sample: Sample, train: np.ndarray, test: np.ndarray) -> Trial:
    """The very filter that a project would run."""
    collection, tested = HeldCollection(sample.bags.take(train)), sample.bags.take(test)
    start = perf_counter()
    model = router.fit(collection, labels_from(sample.labels[train], sample.representative))
    fitted = perf_counter()
    scores = margins(model, tested, sample.labels.shape[1], from_threshold=not sample.exclusive)
    scores, accepted = (over_rivals(scores), _best(scores)) if sample.exclusive else (scores, scores >= 0)
    return Trial(test, scores, accepted, fitted - start, perf_counter() - fitted)


def _class_trials(
    pairs: list[Pair], sample: Sample, train: np.ndarray, test: np.ndarray
) -> Iterator[tuple[Pair, Trial]]:
    classes, (reduction, _) = sample.labels[train].argmax(axis=1), pairs[0].build(len(train))
    if classes.min() == classes.max() and REDUCTIONS[pairs[0].reducer].supervised:
        # The other topic's only example is being tested. There is no discriminant, and any space gives one answer.
        reduction = REDUCTIONS["pca"].build()
    bags, start = sample.bags.take(train), perf_counter()
    vocabulary = Vocabulary.of(bags, MOST_TERMS)
    points = reduction.fit_transform(vocabulary.vectors(bags), classes)
    fitted = perf_counter()
    tested = reduction.transform(vocabulary.vectors(sample.bags.take(test)))
    fit_seconds, filter_seconds = fitted - start, perf_counter() - fitted
    for pair in pairs:
        rule, start = pair.build()[1], perf_counter()
        rule.fit(points, classes)
        fitted = perf_counter()
        known = rule.margins(tested)
        seconds = fit_seconds + fitted - start, filter_seconds + perf_counter() - fitted
        scores = np.full((len(test), sample.labels.shape[1]), known.min() - 1)
        scores[:, rule.classes_] = known
        yield pair, Trial(test, scores, _best(scores), *seconds, _notes(pair, reduction, points, classes))


def _best(scores: np.ndarray) -> np.ndarray:
    return np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None]


def _notes(pair: Pair, reduction: Any, points: Any, classes: np.ndarray) -> list[str]:
    notes = []
    if getattr(reduction, "null_dimensions_", None) == 0:
        notes.append(tr("The null space was empty, so the directions with the least scatter stood in for it."))
    if pair.filter == "mahalanobis":
        with suppress(InputError):  # too few documents for the test to say anything
            if box_m(points, classes).p_value < 0.001:
                notes.append(tr("By Box's M the classes' covariances differ (p < 0.001): try gaussian-bayes too."))
    return notes
