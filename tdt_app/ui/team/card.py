"""One document to judge, under what each person said of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from tdt_app.document import Document
from tdt_app.language import tr
from tdt_app.project import Judgement
from tdt_app.ui.kit import Session, command, dot, formats
from tdt_app.ui.kit.widgets import ElidedLabel, button, column, frame, label, row, tooltip
from tdt_app.ui.reader.page import Page, facts_of, reflowed

_NOTE_LETTERS = 300


@dataclass(frozen=True)
class Question:
    id: str
    topic: str
    title: str
    verdicts: tuple[Judgement, ...] = ()
    notes: tuple[tuple[str, str], ...] = ()  # (author, text)

    @property
    def key(self) -> tuple[str, str]:
        return self.id, self.topic

    def said(self, relevant: bool) -> str:
        topic = self.topic
        return tr("Added to “{topic}”.", topic=topic) if relevant else tr("Kept out of “{topic}”.", topic=topic)


class Shown(NamedTuple):
    document: Document
    outlet: str


class Card(QWidget):
    answered = Signal(bool)
    skipped = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.dot, self.question, self.text = label(), ElidedLabel(role="heading"), Page()
        self.yes, self.no, self.other_notes = _Side(tr("Yes"), "good"), _Side(tr("No"), "bad"), label(wrap=True)
        self._sides = frame(
            column(row((self.yes, 1), (self.no, 1), spacing=18), self.other_notes, margins=(18, 12, 18, 0))
        )
        self.criteria = label(role="muted", wrap=True)
        asked = frame(column(row(self.dot, (self.question, 1)), self.criteria, margins=(12, 8, 12, 8)), "note")
        keys = row(
            self._key("Y", tr("Yes"), "check", lambda: self.answered.emit(True)),
            self._key("N", tr("No"), "close", lambda: self.answered.emit(False)),
            self._key("S", tr("Skip"), "debug-step-over", self.skipped.emit),
            None,
        )
        self.setLayout(column(asked, self._sides, (self.text, 1), keys, spacing=4))
        self.setFocusProxy(self.text)

    def show_question(self, question: Question, shown: Shown, criteria: str) -> None:
        self.criteria.setText(formats.shortened(criteria, 2 * _NOTE_LETTERS))
        self.criteria.setVisible(bool(criteria))
        self.dot.setPixmap(dot(self._session.colour(question.topic)).pixmap(14))
        self.question.setText(tr("Does this belong to “{topic}”?", topic=question.topic))
        authors = [verdict.author for verdict in question.verdicts]
        own = {author: text for author, text in question.notes if authors.count(author) == 1}
        for side, said in ((self.yes, True), (self.no, False)):
            side.show_verdicts([verdict for verdict in question.verdicts if verdict.relevant == said], own)
        others = [
            f"{by}: {_quoted(text)}" if by else _quoted(text) for by, text in question.notes if own.get(by) != text
        ]
        self.other_notes.setText("\n".join(others))
        self.other_notes.setVisible(bool(others))
        self._sides.setVisible(bool(question.verdicts))
        self._sides.setToolTip(tooltip("\n\n".join(text for _, text in question.notes)))
        document, outlet = shown
        self.text.show_text(question.title, facts_of(document.date, outlet), reflowed(document.text), document)

    def _key(self, key: str, text: str, icon: str, act: Callable[[], object]) -> QPushButton:
        command(self, text, act, key)
        made = button(f"{text} ({key})", act, icon=icon)
        made.setAccessibleName(text)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Space pages through the text, and must not answer
        return made


class _Side(QWidget):
    """The people who gave one answer, each with their note."""

    def __init__(self, answer: str, role: str) -> None:
        super().__init__()
        self.people = label(wrap=True)
        self.setLayout(column(label(answer, role), self.people, None, spacing=2))

    def show_verdicts(self, verdicts: list[Judgement], notes: dict[str, str]) -> None:
        lines = []
        for verdict in verdicts:
            lines.append(formats.dotted(verdict.author, formats.full_date(verdict.time)))
            lines += [_quoted(notes[verdict.author])] if verdict.author in notes else []
        self.people.setText("\n".join(lines))


def _quoted(note: str) -> str:
    return f"“{formats.shortened(' '.join(note.split()), _NOTE_LETTERS)}”"
