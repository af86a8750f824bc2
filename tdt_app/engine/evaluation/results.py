"""All that is reported of one method, worked out from its trials."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from tdt_app.engine.evaluation import curves, measures, streams
from tdt_app.engine.pairs import Pair
from tdt_app.engine.policy import UNJUDGED

if TYPE_CHECKING:
    from tdt_app.engine.evaluation.trials import Trial

ESTIMATES = ("resubstitution", "hold_out", "k_fold", "leave_one_out")
_CURVE_POINTS = 200


@dataclass
class Result:
    pair: Pair
    measures: dict[str, float]
    by_topic: dict[str, list[float]]
    confusion: np.ndarray  # as `measures.confusion`
    curves: dict[str, dict[str, list[float]]]
    notes: list[str]
    errors: dict[str, float | None] = field(default_factory=lambda: dict.fromkeys(ESTIMATES))


def summarise(pair: Pair, labels: np.ndarray, trials: Sequence[Trial], beta: float) -> Result:
    """Pool trials of different documents. An unjudged cell counts neither for nor against."""
    known, truth, accepted = _decisions(labels, trials)
    scores = np.vstack([trial.margins for trial in trials])
    scores = np.where(known, scores, scores.min() - 1)
    figures: dict[str, float] = {}
    for name, average in (("micro", measures.micro), ("macro", measures.macro)):
        quality = average(truth, accepted, beta)
        figures |= {f"{name}_precision": quality.precision, f"{name}_recall": quality.recall}
        figures |= {f"{name}_f1": average(truth, accepted).f, f"{name}_fbeta": quality.f}
    figures["micro_bep"], figures["macro_bep"] = curves.averaged_break_even(truth, scores)
    occurring = [(truth[seen, t], accepted[seen, t]) for t, seen in enumerate(known.T) if truth[:, t].any()]
    figures |= {
        "pooled_bep": curves.break_even(truth[known], scores[known]),
        "accuracy": measures.accuracy(truth, accepted),
        "t11su": _mean([streams.scaled_utility(*topic) for topic in occurring]),
        "detection_cost": _mean([streams.detection_cost(*topic) for topic in occurring]),
        "fit_seconds": _mean([trial.fit_seconds for trial in trials]),
        "documents_per_second": len(truth) / sum(trial.filter_seconds for trial in trials),
    }
    columns = (truth.sum(axis=0), *measures.per_topic(truth, accepted, beta))
    by_topic = dict(zip(("documents", "precision", "recall", "fbeta"), (c.tolist() for c in columns), strict=True))
    precision, recall, _ = curves.precision_recall_curve(truth[known], scores[known])
    false_alarms, misses, _ = curves.det_curve(truth[known], scores[known])
    # Enough points to draw: evenly along recall, and evenly along the rank's logarithm for the DET curve's long tail.
    steps = np.searchsorted(recall, np.linspace(0, 1, _CURVE_POINTS))
    shown = np.union1d(steps, np.geomspace(1, len(recall), _CURVE_POINTS // 2).astype(int) - 1).clip(
        max=len(recall) - 1
    )
    lines = {
        "precision_recall": {"recall": recall[shown].tolist(), "precision": precision[shown].tolist()},
        "det": {"false_alarm_rate": false_alarms[shown].tolist(), "miss_rate": misses[shown].tolist()},
    }
    notes = list(dict.fromkeys(note for trial in trials for note in trial.notes))
    return Result(pair, figures, by_topic, measures.confusion(truth, accepted), lines, notes)


def error_rate(labels: np.ndarray, trials: Sequence[Trial]) -> float:
    return 1 - measures.accuracy(*_decisions(labels, trials)[1:])


def micro_f(labels: np.ndarray, trial: Trial, beta: float) -> float:
    return measures.micro(*_decisions(labels, [trial])[1:], beta).f


def _decisions(labels: np.ndarray, trials: Sequence[Trial]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    tested = labels[np.concatenate([trial.rows for trial in trials])]
    known = tested != UNJUDGED
    return known, tested == 1, np.vstack([trial.accepted for trial in trials]) & known


def _mean(values: list) -> float:
    return float(np.mean(values)) if values else 0.0
