"""How good the filter is, from the decisions that it made before the verdicts came."""

import numpy as np
from numpy.typing import NDArray

from tdt_app.document import from_timestamp
from tdt_app.engine.evaluation import curves, measures
from tdt_app.engine.quality import estimates, evidence
from tdt_app.engine.quality.evidence import Sample
from tdt_app.project.quality.ledger import Ledger
from tdt_app.project.quality.types import (
    FEWEST_CHECKS,
    Confusion,
    Curve,
    Point,
    QualityHistory,
    QualityReport,
    Standing,
)
from tdt_app.project.state.workspace import Workspace

PLAIN_WINDOW = 300  # the plain count is of the latest verdicts, so that it follows the filter
_POINTS = 40


class Quality:
    """Each call is about one topic, or with None about all together, every decision counting alike."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def standing(self, topic: str | None = None) -> Standing:
        """Precision, recall and F1 as they are now."""
        return self._evidence(Ledger(self._workspace), topic).standing()

    def history(self, topic: str | None = None) -> QualityHistory:
        """The same, and how they came to be."""
        return self._evidence(Ledger(self._workspace), topic).history()

    def report(self, topic: str | None = None) -> QualityReport:
        """The history, each topic's standing, the precision-recall curve, calibration and confusions."""
        ledger = Ledger(self._workspace)
        chosen = self._evidence(ledger, topic)
        sample, curve, bins = chosen.sample(), None, None
        probability, relevant, weight = (
            a[sample.weight > 0] for a in (sample.probability, sample.relevant, sample.weight)
        )
        if len(weight) >= FEWEST_CHECKS and relevant.any():
            points = curves.precision_recall_curve(relevant, probability, weight)
            curve = Curve(*points, curves.break_even(relevant, probability, weight))
            bins = curves.calibration_bins(relevant, probability, 5 if len(weight) < 1000 else 10, weight)
        standings = {each.name: _Evidence(ledger, [each.id]).standing() for each in ledger.topics}
        confusions = [each for each in _confusions(ledger) if topic is None or topic.strip() in each[:2]]
        return QualityReport(chosen.history(), standings, curve, bins, confusions)

    def _evidence(self, ledger: Ledger, topic: str | None) -> "_Evidence":
        return _Evidence(
            ledger, [t.id for t in (ledger.topics if topic is None else [self._workspace.teaching.topic(topic)])]
        )


class _Evidence:
    def __init__(self, ledger: Ledger, topics: list[int]) -> None:
        self.topics = topics
        self.checks = ledger.checks[np.isin(ledger.checks["topic"], topics)]
        audits = [ledger.audit(topic) for topic in topics]
        answers = np.concatenate([np.zeros(0, evidence.AUDIT), *(answers for answers, _, _ in audits)])
        self.answers = answers[np.argsort(answers["moment"], kind="stable")]
        self.skipped = sum(skipped for _, _, skipped in audits)
        self.weighed = evidence.weigh(self.checks, self.answers)
        # With every document judged there is nothing left to estimate, and the count is exact.
        self.is_complete = len(self.checks) >= FEWEST_CHECKS and not any(
            len(ledger.unjudged(topic)) for topic in topics
        )

    def sample(self) -> Sample:
        if self.is_complete:
            return evidence.unweighted(self.checks)
        return self.weighed if estimates.can_speak(self.weighed) else self._plain(len(self.checks))

    def standing(self) -> Standing:
        audited = len(self.topics) if self.is_complete else len(np.unique(self.answers["topic"]))
        return Standing(
            estimates.estimate(self.sample()),
            self.is_complete or estimates.can_speak(self.weighed),
            self.is_complete,
            len(self.checks),
            int(self.weighed.drawn.sum()),
            self.skipped,
            len(self.topics),
            audited,
            estimates.Advice(0, 0.0) if self.is_complete else estimates.advise(self.weighed, audited),
        )

    def history(self) -> QualityHistory:
        standing, moments = self.standing(), self.checks["moment"]
        plain = [
            Point(from_timestamp(moments[count - 1]), count, estimates.estimate(self._plain(count)))
            for count in _steps(1, len(self.checks))
        ]
        # Each draw is answered after it was made, and after the draw before it.
        turns = np.arange(len(self.answers))
        answered = np.maximum.accumulate(moments.searchsorted(self.answers["moment"], "right") - turns) + turns + 1
        audited = []
        for count in _steps(estimates.FEWEST_AUDITS, len(self.answers)):
            answers, checked = self.answers[:count], min(answered.item(count - 1), len(moments))
            time = from_timestamp(moments[checked - 1] if checked else answers["moment"][-1])
            audited.append(Point(time, checked, estimates.estimate(evidence.weigh(self.checks, answers))))
        if self.is_complete:
            audited.append(plain[-1]._replace(figures=standing.figures))
        stamp = hash((tuple(self.topics), self.checks.tobytes(), self.answers.tobytes(), self.is_complete))
        return QualityHistory(standing, plain, audited, stamp)

    def _plain(self, count: int) -> Sample:
        return evidence.unweighted(self.checks[:count][-PLAIN_WINDOW:])


def _steps(first: int, last: int) -> list[int]:
    return np.unique(np.linspace(first, last, _POINTS).round().astype(int)).tolist() if last >= first else []


def _confusions(ledger: Ledger) -> list[Confusion]:
    checks: NDArray = ledger.checks
    wrong = checks["row"][checks["accepted"] != checks["relevant"]]
    checks = checks[np.isin(checks["row"], wrong)]
    if not len(checks):
        return []
    (rows, place), (topics, column) = (np.unique(checks[name], return_inverse=True) for name in ("row", "topic"))
    truth, accepted = np.zeros((2, len(rows), len(topics)), bool)
    truth[place, column], accepted[place, column] = checks["relevant"], checks["accepted"]
    # A false alarm on a document that is rightly in another topic is a confusion of the two as well.
    misses_none = np.all(accepted >= truth, axis=1, keepdims=True)
    accepted &= ~(truth & misses_none)
    counts = measures.confusion(truth, accepted)
    np.fill_diagonal(counts, 0)
    name_of = {topic.id: topic.name for topic in ledger.topics}
    names = [*(name_of[topic] for topic in topics.tolist()), None]
    found = (Confusion(names[true], names[given], float(counts[true, given])) for true, given in np.argwhere(counts))
    return sorted(found, key=lambda each: (None in each[:2], -each.documents))
