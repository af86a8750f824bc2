"""What each base scorer and each group of meta-features is worth on corpora that the fit has not seen."""

from collections.abc import Iterator

import numpy as np

from research.corpora import FOLDS
from research.routing.blending import Rankings
from research.routing.calibrating import Decisions
from research.routing.fitting import Plan, split
from research.routing.networks import without
from research.routing.teaching import Run, importances
from tdt_app.engine.routing.meta_model import Network
from tdt_app.engine.routing.scorers import SCORERS

_TUNING = 0.1  # of the plan's steps, in which a network makes up for what it has lost


def ablation(runs: list[Run], plan: Plan) -> Iterator[tuple[str, float, float]]:
    """For each input that is taken away: the rise in the left-out loss, and the fall in the left-out quality.

    That is average precision for a scorer, and macro F1 for a group of the calibration's features.
    """
    rankings, weights = Rankings(runs), importances(runs)
    folds = [split(runs, fold) for fold in range(len(FOLDS))]
    blends = [rankings.fit(seen, plan.blend_steps // 2) for seen, _ in folds]

    def ranked_without(*dropped: str) -> np.ndarray:
        found, worth = [], []
        for (seen, unseen), start in zip(folds, blends, strict=True):
            tuned = rankings.fit(seen, int(_TUNING * plan.blend_steps), start, dropped)
            rows = np.flatnonzero(unseen[rankings.run])
            found.append(rankings.figures(tuned, rows, dropped))
            worth.append(rankings.worth[rows])
        return np.average(np.hstack(found), 1, np.concatenate(worth))

    whole = ranked_without()
    for scorer in SCORERS:
        loss, precision = ranked_without(scorer) - whole
        yield scorer, loss, -precision

    decisions = [Decisions(runs, blend) for blend in blends]
    starts = [own.fit(seen, plan.calibration_steps // 3) for own, (seen, _) in zip(decisions, folds, strict=True)]

    def decided_without(group: str) -> np.ndarray:
        found = {}
        for own, (seen, unseen), start in zip(decisions, folds, starts, strict=True):
            blind = without(start, [name for name in start.inputs if _group(name) == group])
            found |= own.figures(own.fit(seen, int(_TUNING * plan.calibration_steps / 3), blind), unseen)
        scored = [run for run, figures in found.items() if np.isfinite(figures).all()]
        return np.average([found[run][:2] for run in scored], 0, weights[scored])

    whole = decided_without("")
    for group in _groups(starts[0]):
        loss, f1 = decided_without(group) - whole
        yield f"{group}.*", loss, -f1


def _group(name: str) -> str:
    return name.partition(".")[0]


def _groups(network: Network) -> list[str]:
    return list(dict.fromkeys(map(_group, network.inputs)))
