"""The Review view: one document at a time, by keyboard."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QMenu

from tdt_app.language import tr
from tdt_app.project import Query
from tdt_app.ui import report
from tdt_app.ui.kit import Change, Choice, Session, TopicPicker, View, menu_button
from tdt_app.ui.kit.widgets import EmptyState, button, card, column, frame, header, label, pages, row
from tdt_app.ui.quality import wording
from tdt_app.ui.quality.live import LiveChart
from tdt_app.ui.review.archive import review_archive
from tdt_app.ui.review.card import QuestionCard
from tdt_app.ui.review.flow import Flow
from tdt_app.ui.review.gain import GainPanel
from tdt_app.ui.review.proof import ProofDialog
from tdt_app.ui.review.record import RecordDialog
from tdt_app.ui.sources import import_files

if TYPE_CHECKING:
    from tdt_app.project.quality import Estimate
    from tdt_app.project.review import Aim

_REMEMBERED = "review"
_FINDING = ("find", "prove")  # the aims that are about one topic, and show its gain curve


class ReviewView(View):
    watches = Change.DOCUMENTS | Change.LABELS | Change.TOPICS
    pause_ms = 250

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.flow = Flow(session, self)
        self._is_placed = False  # on a topic and an aim: where the analyst left off, unless they ask for another
        self.picker = TopicPicker(session, tr("All topics"))
        self.aims = Choice(tr("Aim"), {aim: name for aim, (name, _) in _aims().items()})
        self.picker.picked.connect(self._topic_picked)
        self.aims.activated.connect(self._aim_picked)
        self.question = QuestionCard(session, self.flow)
        self.gain, self.live = GainPanel(session, self._ask_proof), LiveChart(session)
        self.live.setFixedHeight(200)
        self.purpose, self.advice = label(wrap=True), label(role="muted", wrap=True)
        teaching = column(
            frame(column(self.live, margins=3), "card"), card("", self.purpose, self.advice), None, spacing=12
        )
        self.side = pages(frame(teaching), self.gain)
        self.side.setFixedWidth(400)
        advice = tr(
            "Create a topic in the Monitor, and this page asks about one document at a time. Or review an archive."
        )
        empty = EmptyState("checkbox-marked-circle-outline", tr("Nothing to review yet"), advice)
        self.pages = pages(frame(row((self.question, 1), self.side, margins=14, spacing=12)), empty)
        menu, name = QMenu(self), session.project.path.stem
        menu.addAction(tr("Export as a table…"), lambda: report.export(session, self, self._results(), name))
        menu.addAction(tr("Copy the originals…"), lambda: report.copy_originals(session, self, self._results()))
        menu.addAction(tr("Write a briefing…"), lambda: report.write_briefing(session, self, whole=True))
        menu.addAction(tr("Write the review's record…"), self._write_record)
        results = menu_button(tr("Results"), "export-variant", menu)
        archive = button(tr("Review an archive…"), lambda: review_archive(session, self), icon="archive-search-outline")
        self.setLayout(
            column(header(tr("Review"), self.picker, self.aims, None, archive, results), self.pages, spacing=0)
        )
        self.setFocusProxy(self.question)
        session.runner.jobs_changed.connect(self.invalidate)  # an import may have begun or ended

    def reveal(self, topic: str | None = None, aim: "Aim" = "find", archive: Sequence[Path] = ()) -> None:
        """`archive` is what to read into a project that was just made for it."""
        self._go(topic, aim)
        if archive:
            # Its own categories would count as "not my topic" for every document, and leave nothing to review.
            import_files(self.session, self, archive, may_learn=False)

    def refresh(self) -> None:
        project, flow = self.session.project, self.flow
        self.pages.setCurrentIndex(0 if self.session.topics else 1)
        if not self.session.topics:
            return
        if not self._is_placed:
            self.session.read(
                self,
                lambda: project.library.recall(_REMEMBERED, [None, "find" if project.review.is_archive else "teach"]),
                self._resume,
                key="place",
            )
        elif (topic := flow.topic) is not None and flow.aim in _FINDING:
            flow.fetch()
            flow.read(lambda: project.review.gain(topic), self.gain.show_gain, "gain")
            self.fetch(lambda: project.quality.estimate(topic), lambda _: None)  # keeps the live chart's point
        elif flow.aim == "find":
            self._go(None, "find")  # the topics have only now been read
        else:
            flow.fetch()
            flow.read(lambda: project.quality.estimate(topic), self._show_estimate, "estimate")

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # in another view, the document on screen may get its verdict
            self.flow.restart(self.flow.topic, self.flow.aim)
            self.invalidate()

    def _resume(self, place: list) -> None:
        if not self._is_placed:
            topic, aim = place
            self._go(topic, "find" if aim == "prove" and self.session.topic(topic) is None else aim)

    def _go(self, topic: str | None, aim: "Aim") -> None:
        if self.session.topic(topic) is None:
            topic = self.session.topics[0].name if self.session.topics and aim in _FINDING else None
        self._is_placed = True
        self.flow.restart(topic, aim)
        self.picker.pick(topic)
        self.aims.pick(aim)
        self.live.set_topic(topic)
        self.purpose.setText(_aims()[aim][1])
        self.side.setCurrentIndex(1 if aim in _FINDING else 0)
        self.session.write(lambda: self.session.project.library.remember(_REMEMBERED, [topic, aim]), Change.NOTHING)
        self.question.setFocus()
        self.invalidate()

    def _topic_picked(self, topic: str | None) -> None:
        if topic != self.flow.topic:
            is_finding = self.flow.aim in _FINDING
            self._go(topic, ("find" if topic else "teach") if is_finding else self.flow.aim)

    def _aim_picked(self) -> None:
        aim = self.aims.value
        if aim != "prove":
            self._go(self.flow.topic, aim)
            return
        self._go(self.flow.topic, "find")  # until the analyst has seen the cost
        self._ask_proof()

    def _ask_proof(self) -> None:
        if (topic := self.flow.topic) is not None:
            so_far = self.gain.gain.proof if self.gain.gain else None
            ProofDialog(self.session, self, topic, so_far, lambda: self._go(topic, "prove")).open()

    def _write_record(self) -> None:
        topics = self.session.topics
        if topic := self.picker.topic or (topics[0].name if len(topics) == 1 else None):
            RecordDialog(self.session, self, topic).open()
        else:
            self.session.say(tr("Choose a topic."))

    def _results(self) -> Query:
        return Query(topic=self.picker.topic, state="routed", descending=False)

    def _show_estimate(self, estimate: "Estimate") -> None:
        self.advice.setText(wording.advice(estimate))


def _aims() -> "dict[Aim, tuple[str, str]]":
    return {
        "teach": (
            tr("Teach the filter"),
            tr(
                "These are the documents that teach the filter most. One in five is drawn at random to measure it, "
                "so its own view is never shown."
            ),
        ),
        "find": (tr("Find all"), ""),
        "audit": (
            tr("Spot checks"),
            tr(
                "These documents are drawn at random, rejected ones included, to measure how good the filter really is."
            ),
        ),
        "prove": (tr("Prove it…"), ""),
    }
