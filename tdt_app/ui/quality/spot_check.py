"""Now and then, one audit question under the Monitor. It takes no focus, and waits for as long as it is ignored."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QAbstractButton, QFrame

from tdt_app.language import tr
from tdt_app.ui.kit import Change, Session, command, dot, formats
from tdt_app.ui.kit.widgets import ElidedLabel, button, column, icon_button, label, row, tooltip

if TYPE_CHECKING:
    from tdt_app.project.review import Question

CORRECTIONS_BETWEEN = 12
MINUTES_BETWEEN = 10  # whichever comes first
_OPENING = 600  # characters


class SpotCheck(QFrame):
    def __init__(self, session: Session, topic: Callable[[], str | None]) -> None:
        """`topic` gives the one in view. With none, the question is on the topic that has had fewest."""
        super().__init__()
        self.setProperty("role", "footer")
        self.question: Question | None = None
        self._session, self._topic = session, topic
        self._corrections = 0
        self._wait = QTimer(self, interval=MINUTES_BETWEEN * 60_000)
        self._dot, self._asked = label(), label(role="heading")
        self._title, self._opening = ElidedLabel(), ElidedLabel(role="muted")
        yes = command(self, tr("Spot check: yes"), lambda: self._answer(True))
        yes.setShortcuts([QKeySequence("+"), QKeySequence("=")])
        no = command(self, tr("Spot check: no"), lambda: self._answer(False), "-")
        keys = (
            button(tr("Read it"), self._read, role="link"),
            button(f"{tr('Yes')} (+)", yes.trigger, icon="check"),
            button(f"{tr('No')} (−)", no.trigger, icon="close"),
            icon_button("close", tr("No more spot checks until I open the project again"), self._dismiss),
        )
        words = column(row(self._dot, self._asked, (self._title, 1)), self._opening, spacing=1)
        self.setLayout(row((words, 1), *keys, margins=(16, 6, 8, 6)))
        for key in self.findChildren(QAbstractButton):
            key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hide()
        self._wait.timeout.connect(self.ask)
        self._wait.start()
        session.changed.connect(self._note_change)

    def ask(self) -> None:
        """A question that awaits its answer is asked again."""
        project, topic = self._session.project, self._topic()
        if self.question:
            topic = self.question.topic

        def work() -> "list[Question]":
            return project.review.queue(topic if topic in project.topics else None, "audit", 1)

        if (parent := self.parentWidget()) and parent.isVisible():
            self._session.read(self, work, self._show, key="question")

    def _note_change(self, change: Change) -> None:
        if self.question and change & (Change.LABELS | Change.TOPICS | Change.DOCUMENTS):
            asked, review = self.question, self._session.project.review
            self._session.read(
                self,
                lambda: review.is_open(asked),
                lambda is_open: None if is_open else self._withdraw(asked),
                key="open",
            )
        elif change & Change.LABELS and self._wait.isActive():
            self._corrections += 1
            if self._corrections > CORRECTIONS_BETWEEN:
                self.ask()

    def _show(self, questions: "list[Question]") -> None:
        self._corrections = 0
        if not questions or not self._wait.isActive():
            return
        self.question = question = questions[0]
        opening = " ".join(question.document.text[:_OPENING].split())
        self._dot.setPixmap(dot(self._session.colour(question.topic)).pixmap(12))
        self._asked.setText(
            tr("Spot check: does this belong to “{topic}”?", topic=formats.shortened(question.topic, 30))
        )
        self._title.setText(title := " ".join((question.document.title or "").split()))
        self._opening.setText(opening.removeprefix(title).strip())
        self.setToolTip(tooltip(f"{tr('Drawn at random, to keep the chart honest.')}\n\n{opening}"))
        self.show()

    def _withdraw(self, question: "Question | None") -> None:
        if question is self.question:
            self.question = None
            self.hide()
            if self._wait.isActive():
                self._wait.start()

    def _answer(self, relevant: bool) -> None:
        if (question := self.question) is not None:
            self._withdraw(question)
            review, said = self._session.project.review, tr("Spot check answered.")
            self._session.write(lambda: review.answer(question, relevant), Change.LABELS, say=said)

    def _read(self) -> None:
        if self.question:
            self._session.show_documents([self.question.id], tr("Spot checks"))

    def _dismiss(self) -> None:
        self._wait.stop()
        self._withdraw(self.question)
