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
from tdt_app.engine.routers import router_for
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.progress import Progress

Split = tuple[np.ndarray, np.ndarray]  # rows to train on, and rows to test
Estimates = Literal["best", "all", "none"]  # which methods get the error estimates that need further fits

_ALL_LEFT_OUT_UP_TO = 500
_LEFT_OUT_SAMPLE, _LEAST_SAMPLE = 100, 50
_MOST_LEFT_OUT = 0.02  # of the documents, from one fit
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
    budget: float,
    progress: Progress,
    on_ranked: Callable[[list[Result]], object],
) -> list[Result]:
    """Best first. The measures are of the `test` rows, which are never trained on, or else of cross-validation.

    `on_ranked` is given the results as soon as they are ranked; the slow error estimates are filled in afterwards,
    as far as `budget` seconds for each method allow.
    """
    pool = sample.judged if test is None else np.setdiff1d(sample.judged, test)
    fold_of = stratified_folds(sample.labels[pool] == 1, min(folds, len(pool)))
    k_fold = [(pool[fold_of != fold], pool[fold_of == fold]) for fold in np.unique(fold_of)]
    main = k_fold if test is None else [(pool, test)]
    progress(done := 0, total := len(main) * len(pairs))

    def run(chosen: Sequence[Pair], splits: list[Split]) -> dict[Pair, list[Trial]]:
        nonlocal done
        trials: dict[Pair, list[Trial]] = {pair: [] for pair in chosen}
        for split in splits:
            for pair, trial in run_trials(sample, chosen, *split):
                trials[pair].append(trial)
                progress(done := done + 1, total)
        return trials

    results, fit_seconds = [], {}
    for pair, trials in run(pairs, main).items():
        results.append(result := summarise(pair, sample.truth, trials, beta))
        result.errors["hold_out"] = error_rate(sample.truth, trials[:1])
        result.errors["k_fold"] = error_rate(sample.truth, trials) if test is None else None
        fit_seconds[pair] = min(trial.fit_seconds for trial in trials)  # the first may include compilation
    on_ranked(results := _ranked(results))

    estimated = results[: {"best": 1, "all": len(pairs), "none": 0}[estimates]]
    wanted = {"resubstitution": [(pool, _some(pool, _RESUBSTITUTED))], **({} if test is None else {"k_fold": k_fold})}
    plans = [_affordable(wanted, pool, budget / fit_seconds[result.pair]) for result in estimated]
    total += sum(len(splits) for plan in plans for splits in plan.values())
    for result, plan in zip(estimated, plans, strict=True):
        for name, splits in plan.items():
            result.errors[name] = error_rate(sample.truth, run([result.pair], splits)[result.pair])
        result.notes += _notes(plan, len(pool), budget)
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
        router = router_for(pair)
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


def _affordable(wanted: dict[str, list[Split]], pool: np.ndarray, fits: float) -> dict[str, list[Split]]:
    """As many of these estimates, in order and then leave-one-out, as can be made with so many fits."""
    plan: dict[str, list[Split]] = {}
    for name, splits in wanted.items():
        if (fits := fits - len(splits)) < 0:
            return plan
        plan[name] = splits
    if splits := _leave_one_out(pool, int(min(fits, len(pool)))):
        plan["leave_one_out"] = splits
    return plan


def _leave_one_out(pool: np.ndarray, fits: int) -> list[Split]:
    """With a large pool or few fits, each fit leaves out several rows, and only a sample is tested. Or else none."""
    count = len(pool) if len(pool) <= _ALL_LEFT_OUT_UP_TO else _LEFT_OUT_SAMPLE
    needed = max(len(pool) // _ALL_LEFT_OUT_UP_TO, -(-count // max(fits, 1)))
    size = min(needed, max(1, int(_MOST_LEFT_OUT * len(pool))))
    left = _some(pool, min(count, fits * size))
    if len(left) < min(count, _LEAST_SAMPLE):
        return []
    return [(np.setdiff1d(pool, rows), rows) for rows in np.split(left, range(size, len(left), size))]


def _notes(plan: dict[str, list[Split]], count: int, budget: float) -> list[str]:
    if "leave_one_out" not in plan:
        return [tr("The missing error estimates would take more than {seconds:g} s.", seconds=budget)]
    if len(splits := plan["leave_one_out"]) == count:
        return []
    return [
        tr(
            "Leave-one-out is sampled: {sample} of the {count} documents, left out {batch} at a time.",
            sample=sum(len(rows) for _, rows in splits),
            count=count,
            batch=len(splits[0][1]),
        )
    ]


def _some(rows: np.ndarray, most: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(rows)[:most]


def _ranked(results: list[Result]) -> list[Result]:
    return sorted(results, key=lambda result: (-result.measures["micro_fbeta"], -result.measures["macro_fbeta"]))
