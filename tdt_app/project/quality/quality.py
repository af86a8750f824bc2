"""How right the topics' lists are, and how that has changed with teaching."""

import threading
import time
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from tdt_app.document import from_timestamp
from tdt_app.engine.evaluation import curves
from tdt_app.engine.policy import UNJUDGED, YES
from tdt_app.engine.quality.estimates import ANSWER, Evidence, Figure, Figures, Posterior, posterior
from tdt_app.project.quality.ledger import Ledger
from tdt_app.project.quality.proof import StoppingTest
from tdt_app.project.quality.survey import Survey
from tdt_app.project.quality.types import Confusion, Estimate, Point, QualityHistory, QualityReport
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import quality as stored

_ALL = 0  # in place of a topic's number
_FEWEST_FOR_CALIBRATION = 20


class _Assessment(NamedTuple):
    estimate: Estimate
    posterior: Posterior
    answers: NDArray


class Quality:
    """Each call is about one topic, or with None about all together, every decision counting alike.

    Each also keeps the present estimates as points of the history, if the project can be written to.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = threading.Lock()
        self._survey: tuple[tuple, Survey] | None = None
        self._kept: dict[int, tuple[int, str]] = {}

    def estimate(self, topic: str | None = None) -> Estimate:
        """Precision, recall and F1 of the list as it is now: what the live chart shows."""
        number = self._number(topic)
        return self._assess()[1].get(number, _NOTHING).estimate

    def history(self, topic: str | None = None) -> QualityHistory:
        """The same, and the estimates made before it."""
        return self._history(self._number(topic), self.estimate(topic))

    def report(self, topic: str | None = None) -> QualityReport:
        """The history, each topic's estimate, the precision-recall curve, calibration and confusions."""
        number, (ledger, assessed) = self._number(topic), self._assess()
        estimate, truth, answers = assessed.get(number, _NOTHING)
        can_calibrate = len(answers) >= _FEWEST_FOR_CALIBRATION
        return QualityReport(
            self._history(number, estimate),
            {each.name: assessed.get(each.id, _NOTHING).estimate for each in ledger.topics},
            truth.curve(),
            curves.calibration_bins(answers["relevant"], answers["probability"], 5) if can_calibrate else None,
            [each for each in _confusions(ledger) if topic is None or topic.strip() in each[:2]],
        )

    def _number(self, topic: str | None) -> int:
        return _ALL if topic is None else self._workspace.teaching.topic(topic).id

    def _assess(self) -> tuple[Ledger, dict[int, _Assessment]]:
        """By number, each topic that has an example or keywords, and all those together."""
        workspace = self._workspace
        with self._lock:
            ledger, decider = Ledger(workspace), workspace.filter.current()
            state = (decider.signature, len(ledger.present), workspace.terms.edition)
            if self._survey is None or self._survey[0] != state:
                self._survey = state, Survey(workspace, decider, len(ledger.present))
            taught = decider.ids[decider.modelled].tolist()
            assessed = {topic: _of_topic(workspace, ledger, self._survey[1], topic) for topic in taught}
            assessed[_ALL] = _together(list(assessed.values()))
            if not workspace.db.readonly:
                self._keep({topic: each.estimate for topic, each in assessed.items()})
        return ledger, assessed

    def _keep(self, estimates: dict[int, Estimate]) -> None:
        latest = {
            topic: (each.verdicts, orjson.dumps(list(map(list, each.figures))).decode())
            for topic, each in estimates.items()
            if each.f1 is not None
        }
        if new := [(t, point[0], time.time(), point[1]) for t, point in latest.items() if point != self._kept.get(t)]:
            stored.put_points(self._workspace.db, new)
        self._kept = latest

    def _history(self, number: int, now: Estimate) -> QualityHistory:
        points = [
            Point(from_timestamp(moment), verdicts, Figures(*map(Figure._make, np.array(orjson.loads(figures), float))))
            for verdicts, moment, figures in stored.points(self._workspace.db, number)
            if verdicts < now.verdicts
        ]
        last = Point(from_timestamp(time.time()), now.verdicts, now.figures)
        return QualityHistory(now, [] if now.f1 is None else [*points, last])


def _of_topic(workspace: Workspace, ledger: Ledger, survey: Survey, topic: int) -> _Assessment:
    said, unjudged = ledger.said_of_units(topic), ledger.unjudged(topic)
    test, (audited, _, skipped) = StoppingTest(workspace.db, ledger, topic), ledger.audit(topic)
    answers, proof = np.concatenate([audited, test.answers()]), test.status()
    evidence = Evidence(
        int((said == YES).sum()),
        int(ledger.corrections(topic)),
        *survey.of(topic, unjudged),
        answers,
        proof.most_left if proof else np.inf,
    )
    truth, verdicts = posterior(evidence, topic), int((said != UNJUDGED).sum())
    return _Assessment(Estimate(truth.figures(), verdicts, len(answers), skipped, not len(unjudged)), truth, answers)


def _together(parts: list[_Assessment]) -> _Assessment:
    truth, each = Posterior.total([part.posterior for part in parts]), [part.estimate for part in parts]
    counts = sum(e.verdicts for e in each), sum(e.audits for e in each), sum(e.skipped for e in each)
    estimate = Estimate(truth.figures(), *counts, bool(each) and all(e.is_exact for e in each))
    return _Assessment(estimate, truth, np.concatenate([np.zeros(0, ANSWER), *(part.answers for part in parts)]))


_NOTHING = _together([])


def _confusions(ledger: Ledger) -> list[Confusion]:
    """Among the decisions that the analyst went on to judge. A document counts once for each pair that it confuses."""
    checks = ledger.checks
    checks = checks[np.isin(checks["row"], checks["row"][checks["accepted"] != checks["relevant"]])]
    (rows, place), (topics, column) = (np.unique(checks[name], return_inverse=True) for name in ("row", "topic"))
    truth, accepted = np.zeros((2, len(rows), len(topics)), bool)
    truth[place, column], accepted[place, column] = checks["relevant"], checks["accepted"]
    wrong = accepted & ~truth
    between = np.column_stack([truth, ~truth.any(axis=1)]).T @ wrong.astype(int)
    lost = (truth & ~accepted)[~wrong.any(axis=1)].sum(axis=0)
    counts = np.column_stack([between, np.append(lost, 0)])
    name_of = {topic.id: topic.name for topic in ledger.topics}
    names = [*(name_of[topic] for topic in topics.tolist()), None]
    found = (Confusion(names[true], names[given], int(counts[true, given])) for true, given in np.argwhere(counts))
    return sorted(found, key=lambda each: (None in each[:2], -each.documents))
