"""The review queue: which document to ask about next, and how far a review has come."""

import os
import threading
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from tdt_app.document import Document
from tdt_app.engine.policy import UNJUDGED, YES
from tdt_app.engine.quality import remaining
from tdt_app.errors import InputError, NotFoundError
from tdt_app.language import tr
from tdt_app.progress import Progress, silent
from tdt_app.project.documents.captions import Outlets, headline
from tdt_app.project.documents.library import stored_documents
from tdt_app.project.labels import labelling
from tdt_app.project.quality.ledger import Ledger
from tdt_app.project.quality.proof import Proof, ProofPlan, StoppingTest
from tdt_app.project.review import archive, examples
from tdt_app.project.review.candidates import Candidates
from tdt_app.project.review.criteria import checked_text, criteria_of, set_criteria
from tdt_app.project.review.record import Record, record
from tdt_app.project.review.record_file import write_record
from tdt_app.project.state.teaching import Topic, said_of
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import documents
from tdt_app.store import quality as stored

Aim = Literal["teach", "find", "audit", "prove"]
AUDIT_EVERY = {"teach": 5, "find": 10, "audit": 1}  # questions
_RUN = 10  # questions on one topic before a review of all topics moves on


@dataclass(frozen=True)
class Question:
    """Does this document belong to this topic? Nothing here tells the filter's view, or whether it is an audit."""

    topic: str
    id: str
    document: Document
    copies: tuple[str, ...]  # the ids of its unjudged near-duplicates
    title: str = ""
    outlet: str = ""


@dataclass(frozen=True)
class Gain:
    """How far a topic's review has come. Near-duplicates count once."""

    read: int
    found: int
    unread: int
    curve: NDArray[np.int64]  # the finds after each document that was read here, from none
    forecast: remaining.Forecast | None
    proof: Proof | None
    untried: int = 0  # once finds have dried up: documents to read before each language and part has been tried

    @property
    def can_stop(self) -> bool:
        """Whether ranked reading has stopped paying, in every language and part of the archive."""
        return self.forecast is not None and not self.forecast.pays and not self.untried


class Review:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._drawing = threading.Lock()

    @property
    def is_archive(self) -> bool:
        """Whether `start_archive` made this project."""
        return archive.is_archive(self._workspace)

    def forget_examples(self) -> None:
        """Delete the examples that this archive was started from, for good. Only its own verdicts then teach."""
        examples.forget(self._workspace)

    def queue(
        self, topic: str | None, aim: Aim = "teach", count: int = 10, passed: Collection[tuple[str, str]] = ()
    ) -> list[Question]:
        """Up to `count` questions, to be answered in order. With no topic, on the one that is most in need.

        `passed` holds the (topic, id) of skipped questions, which are not asked again. A proof allows no skipping.
        """
        if aim not in get_args(Aim):
            raise InputError(tr("The aims are {aims}.", aims=", ".join(get_args(Aim))))
        if topic is None and aim in ("find", "prove"):
            raise InputError(tr("Choose a topic."))
        workspace = self._workspace
        with self._drawing:
            ledger = Ledger(workspace)
            for chosen in self._by_need(ledger, aim) if topic is None else [workspace.teaching.topic(topic)]:
                skipped = documents.find(workspace.db, [id_ for name, id_ in passed if name == chosen.name])
                seen = set() if aim == "prove" else {ledger.unit_of[row] for row, _ in skipped.values()}
                unjudged = ledger.present & (ledger.said(chosen.id) == UNJUDGED)
                rows = _one_of_each_unit(self._order(ledger, chosen, aim, count), ledger, unjudged, seen)
                if questions := [self._question(ledger, chosen, row, unjudged) for row in islice(rows, max(count, 0))]:
                    return questions
        return []

    def answer(
        self, question: Question, relevant: bool, *, other: str | None = None, together: bool = True, reason: str = ""
    ) -> int:
        """One action, whose id `history.undo` takes. If that had been said already it is 0, which undoes nothing.

        `other` is a topic that the document belongs to, `together` answers for its copies too, and `reason` explains
        a no in the review's record.
        """
        workspace, reason = self._workspace, " ".join(checked_text(reason).split())
        topic = workspace.teaching.topic(question.topic).id  # one that has been deleted must not be made again
        ids = [question.id, *(question.copies if together else ())]
        said = {question.topic: relevant} | ({} if other is None else {other: True})
        action = labelling.teach(workspace, verdicts=[(id_, *verdict) for id_ in ids for verdict in said.items()])
        if reason:
            spelling = {each.casefold(): each for each in self.reasons(question.topic)}.get(reason.casefold(), reason)
            with workspace.db.write(durable=True):
                stored.put_reason(workspace.db, topic, workspace.rows_of(ids), spelling)
        return action or 0

    def is_open(self, question: Question) -> bool:
        """Whether its topic and its document still exist, and it has no verdict yet."""
        try:
            rows, topic = self._workspace.rows_of([question.id]), self._workspace.teaching.topic(question.topic)
        except NotFoundError:
            return False
        return said_of(self._workspace.db, rows, [topic]).item() == UNJUDGED

    def reasons(self, topic: str) -> list[str]:
        """Those given for a no, the commonest first."""
        given = stored.reasons(self._workspace.db, self._workspace.teaching.topic(topic).id)
        return [reason for reason, _ in Counter(given.values()).most_common()]

    def criteria(self, topic: str) -> str:
        """What belongs in the topic, in the analyst's words. They are for people: the filter does not read them."""
        return criteria_of(self._workspace, topic)

    def set_criteria(self, topic: str, text: str) -> None:
        set_criteria(self._workspace, topic, text)

    def skip(self, question: Question) -> None:
        """Say that a question will not be answered, so that the audit does not wait for it."""
        workspace, ledger = self._workspace, Ledger(self._workspace)
        topic, unit = workspace.teaching.topic(question.topic).id, ledger.unit_of[workspace.rows_of([question.id])[0]]
        for draw in ledger.audit(topic)[1]:
            if ledger.unit_of[draw.row] == unit:
                stored.skip_audit(workspace.db, topic, draw.turn)

    def gain(self, topic: str) -> Gain:
        """What has been read and found, what is likely left, and what has been proved."""
        chosen, ledger = self._workspace.teaching.topic(topic), Ledger(self._workspace)
        test, said = StoppingTest(self._workspace.db, ledger, chosen.id), ledger.said_of_units(chosen.id)
        forecast, proof, untried = self._forecast(ledger, chosen), test.status(), 0
        if forecast and not forecast.pays:
            untried = len(self._workspace.review_order.ranking(topic).untried(ledger.unjudged(chosen.id)))
        if forecast and proof:
            forecast = forecast.at_most(proof.most_left)
        counts = int((said != UNJUDGED).sum()), int((said == YES).sum()), len(ledger.unjudged(chosen.id))
        return Gain(*counts, ledger.gain_curve(chosen.id), forecast, proof, untried)

    def plan_proof(self, topic: str, recall: float = 0.8, confidence: float = 0.95) -> ProofPlan:
        """What it would cost to prove this recall. Nothing is drawn or stored."""
        gain = self.gain(topic)
        return self._test(topic).plan(recall, confidence, gain.forecast.left if gain.forecast else 0, not gain.can_stop)

    def prove(self, topic: str, recall: float = 0.8, confidence: float = 0.95) -> None:
        """Start, or go on with, the stopping test. Its questions come from `queue` with the aim "prove"."""
        with self._drawing:
            self._test(topic).begin(recall, confidence)

    def record(self, topic: str) -> Record:
        """What was searched, who judged what and when, the counts, and what has been proved."""
        return record(self._workspace, topic, None)

    def write_record(
        self,
        topic: str,
        path: str | os.PathLike[str],
        *,
        copy_to: str | os.PathLike[str] | None = None,
        progress: Progress = silent,
    ) -> Record:
        """As PDF, docx or JSON, by the extension. It has a manifest if the included documents are copied too."""
        return write_record(self._workspace, topic, Path(path).expanduser(), copy_to, progress)

    def start_archive(
        self,
        path: str | os.PathLike[str],
        topics: Iterable[str] = (),
        *,
        name: str | None = None,
        keywords: str = "",
        example: archive.Example = None,
        progress: Progress = silent,
    ) -> None:
        """Make a new project for an archive, and leave this one as it is.

        It starts from `topics` of this project, and from a new topic `name` with keywords, an example, or both.
        The example is a `Document`, or the path of a file.
        """
        topics = [topics] if isinstance(topics, str) else list(topics)
        if not topics and name is None:
            raise InputError(tr("Choose a topic."))
        with archive.new_project(path, self._workspace.author) as workspace:
            archive.borrow_topics(workspace, self._workspace, topics, progress)
            if name is not None:
                archive.describe_topic(workspace, name, keywords, example)

    def _test(self, topic: str) -> StoppingTest:
        return StoppingTest(self._workspace.db, Ledger(self._workspace), self._workspace.teaching.topic(topic).id)

    def _forecast(self, ledger: Ledger, topic: Topic) -> remaining.Forecast | None:
        units = ledger.unit_of[ledger.read(topic.id)["row"]]
        # Random reading finds little even while much is left: it says nothing of how ranked reading pays.
        sampled = StoppingTest(self._workspace.db, ledger, topic.id).sampled()
        ranked = units[~np.isin(units, sampled) & ~np.isin(units, [draw.row for draw in ledger.draws(topic.id)])]
        return remaining.forecast(ledger.said_of_units(topic.id)[ranked] == YES, len(ledger.unjudged(topic.id)))

    def _by_need(self, ledger: Ledger, aim: Aim) -> list[Topic]:
        def runs(topic: Topic) -> int:
            answered = (
                ledger.audit(topic.id)[0] if aim == "audit" else ledger.checks[ledger.checks["topic"] == topic.id]
            )
            return len(answered) // _RUN

        decider = self._workspace.filter.current()
        taught = decider.ids[decider.modelled]
        return sorted((topic for topic in ledger.topics if topic.id in taught and not topic.paused), key=runs)

    def _order(self, ledger: Ledger, topic: Topic, aim: Aim, count: int) -> list[int]:
        workspace = self._workspace
        if aim == "prove":
            return StoppingTest(workspace.db, ledger, topic.id).upcoming().tolist()
        order: list[int] = []
        if aim == "find":
            ranking, forecast = workspace.review_order.ranking(topic.name), self._forecast(ledger, topic)
            order = ranking.rows.tolist()
            if forecast and not forecast.pays:
                order[:0] = ranking.untried(ledger.unjudged(topic.id)).tolist()
            if self.is_archive:  # there, the stopping test does the random reading
                return order
        candidates = Candidates(workspace, ledger, topic)
        if aim == "teach":
            order = candidates.for_teaching().tolist()
        every, waiting, draws = AUDIT_EVERY[aim], ledger.audit(topic.id)[1], ledger.draws(topic.id)
        checks = ledger.checks[ledger.checks["topic"] == topic.id]
        since = np.count_nonzero(checks["moment"] > (draws[-1].moment if draws else 0))
        wanted = max(count // every, 1) - len(waiting)
        if wanted > 0 and (aim == "audit" or since >= every) and candidates.can_audit and not workspace.db.readonly:
            waiting += candidates.draw(wanted)
        for place, draw in enumerate(waiting):
            order.insert(place * every, draw.row)
        return order

    def _question(self, ledger: Ledger, topic: Topic, row: int, unjudged: NDArray[np.bool_]) -> Question:
        copies = [
            each for each in np.flatnonzero(unjudged & (ledger.unit_of == ledger.unit_of[row])).tolist() if each != row
        ]
        (document,) = stored_documents(self._workspace, [row])
        ids = tuple(fields.id or "" for fields in documents.fields(self._workspace.db, copies))
        outlet = Outlets(self._workspace.db).name(document.url, document.source, (document.meta or {}).get("outlet"))
        return Question(topic.name, document.id or "", document, ids, headline(document.title, document.text), outlet)


def _one_of_each_unit(order: list[int], ledger: Ledger, unjudged: NDArray[np.bool_], seen: set[int]) -> Iterable[int]:
    for row in order:
        if row < len(unjudged) and unjudged[row] and ledger.unit_of[row] not in seen:
            seen.add(ledger.unit_of[row])
            yield row
