"""The two ways to compare methods: on held-out documents, and on a stream in time order."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Literal

import numpy as np

from tdt_app.engine.evaluation.folds import stratified_folds
from tdt_app.engine.evaluation.results import Result, error_rate, micro_f, summarise
from tdt_app.engine.evaluation.trials import Sample, Trial, live_trial, run_trials
from tdt_app.engine.pairs import Pair
from tdt_app.engine.policy import UNJUDGED
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.progress import Progress

Split = tuple[np.ndarray, np.ndarray]  # rows to train on, and rows to test
Estimates = Literal["best", "all", "none"]  # which methods get the error estimates that need further fits

ALL_LEFT_OUT_UP_TO = 500
_LEFT_OUT_SAMPLE = 100
_RESUBSTITUTED = 5000
_REPLAY_STEPS = 20


def compare(
    sample: Sample,
    pairs: Sequence[Pair],
    *,
    test: np.ndarray | None,
    folds: int,
    beta: float,
    estimates: Estimates,
    progress: Progress,
    on_ranked: Callable[[list[Result]], object],
) -> list[Result]:
    """Best first. The measures are of the `test` rows, which are never trained on, or else of cross-validation.

    `on_ranked` is given the results as soon as they are ranked; the slow error estimates are filled in afterwards.
    """
    pool = sample.judged if test is None else np.setdiff1d(sample.judged, test)
    fold_of = stratified_folds(sample.labels[pool] == 1, min(folds, len(pool)))
    k_fold = [(pool[fold_of != fold], pool[fold_of == fold]) for fold in np.unique(fold_of)]
    main = k_fold if test is None else [(pool, test)]
    further = {
        "resubstitution": [(pool, _some(pool, _RESUBSTITUTED))],
        **({} if test is None else {"k_fold": k_fold}),
        "leave_one_out": _leave_one_out(pool),
    }
    estimated = {"best": 1, "all": len(pairs), "none": 0}[estimates]
    done, total = 0, len(main) * len(pairs) + estimated * sum(map(len, further.values()))

    def run(chosen: Sequence[Pair], splits: list[Split]) -> dict[Pair, list[Trial]]:
        nonlocal done
        trials: dict[Pair, list[Trial]] = {pair: [] for pair in chosen}
        for split in splits if chosen else []:
            for pair, trial in run_trials(sample, chosen, *split):
                trials[pair].append(trial)
                progress(done := done + 1, total)
        return trials

    progress(0, total)
    results = []
    for pair, trials in run(pairs, main).items():
        results.append(result := summarise(pair, sample.truth, trials, beta))
        result.errors["hold_out"] = error_rate(sample.truth, trials[:1])
        result.errors["k_fold"] = error_rate(sample.truth, trials) if test is None else None
    on_ranked(results := _ranked(results))
    for name, splits in further.items():
        further_trials = run([result.pair for result in results[:estimated]], splits)
        for result in results[:estimated]:
            result.errors[name] = error_rate(sample.truth, further_trials[result.pair])
    for result in results[:estimated] if len(pool) > ALL_LEFT_OUT_UP_TO else []:
        result.notes.append(
            tr(
                "Leave-one-out is sampled: {sample} of the {count} documents, left out {batch} at a time.",
                sample=_LEFT_OUT_SAMPLE,
                count=len(pool),
                batch=len(further["leave_one_out"][0][1]),
            )
        )
    return results


def replay(sample: Sample, pairs: Sequence[Pair], *, beta: float, progress: Progress) -> list[Result]:
    """Best first. The rows arrive in order, in batches; each is decided before its labels are learned.

    A topic is scored from the batch after its first example, since until then it did not exist.
    """
    count = len(sample.bags)
    # Batches are small while there is most to learn.
    bounds = np.ceil(np.linspace(0, 1, _REPLAY_STEPS + 1)[1:] ** 2 * count).astype(int)
    scored, steps = np.full_like(sample.labels, UNJUDGED), []
    for start, stop in pairwise(np.unique(bounds)):
        taught = (sample.labels[:start] == 1).any(axis=0)
        scored[start:stop, taught] = sample.truth[start:stop, taught]
        if len(rows := start + np.flatnonzero((scored[start:stop] != UNJUDGED).any(axis=1))):
            steps.append((np.arange(start), rows))
    if not (scored == 1).any():
        raise InputError(tr("No topic occurs again after its first example, so there is nothing to replay."))
    results: list[Result] = []
    for pair in pairs:
        router = pair.router()
        trials: list[Trial] = []
        for step in steps:
            progress(len(results) * len(steps) + len(trials), len(pairs) * len(steps))
            trials.append(live_trial(router, sample, *step))
        results.append(result := summarise(pair, scored, trials, beta))
        telling = [trial for trial in trials if (scored[trial.rows] == 1).any()]
        result.curves["stream"] = {
            "documents": [int(trial.rows[-1]) + 1 for trial in telling],
            "fbeta": [micro_f(scored, trial, beta) for trial in telling],
        }
    return _ranked(results)


def _leave_one_out(pool: np.ndarray) -> list[Split]:
    """In a large pool, a sample; and one fit serves several of it, as long as it lacks at most one row in 500."""
    left = pool if len(pool) <= ALL_LEFT_OUT_UP_TO else _some(pool, _LEFT_OUT_SAMPLE)
    size = max(1, len(pool) // ALL_LEFT_OUT_UP_TO)
    return [(np.setdiff1d(pool, rows), rows) for rows in np.split(left, range(size, len(left), size))]


def _some(rows: np.ndarray, most: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(rows)[:most]


def _ranked(results: list[Result]) -> list[Result]:
    return sorted(results, key=lambda result: (-result.measures["micro_fbeta"], -result.measures["macro_fbeta"]))
