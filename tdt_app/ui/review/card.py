"""One question: the document, with the words that speak for the topic, and the keys. No decision is shown."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QPushButton, QToolButton, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Change, Session, command, dot, formats, set_icon
from tdt_app.ui.kit.widgets import (
    ElidedLabel,
    EmptyState,
    button,
    column,
    frame,
    icon_button,
    label,
    pages,
    row,
    tooltip,
)
from tdt_app.ui.reader import originals
from tdt_app.ui.reader.finder import Finder
from tdt_app.ui.reader.page import Page, facts_of, reflowed
from tdt_app.ui.review.dialogs import ask_paragraph, ask_reason
from tdt_app.ui.review.flow import Flow
from tdt_app.ui.topics.chooser import TopicChooser

if TYPE_CHECKING:
    from tdt_app.project import Row
    from tdt_app.project.review import Question
    from tdt_app.project.routing.explaining import Explanation

_LETTERS_SHOWN = 420  # of criteria or a note; the tooltip has the rest


class QuestionCard(QWidget):
    def __init__(self, session: Session, flow: Flow) -> None:
        super().__init__()
        self.session, self.flow = session, flow
        self.dot, self.question = label(), ElidedLabel(role="heading")
        self.text = Page()
        self.finder = Finder(session, self.text)
        self._evidence: list[tuple[int, int, float]] = []
        command(self, tr("Find in the document"), self.finder.start, "Ctrl+Shift+F")
        command(self, tr("Next hit"), lambda: self.finder.step(1), "]")
        command(self, tr("Previous hit"), lambda: self.finder.step(-1), "[")
        self.finder.moved.connect(self._mark)
        self.together = QCheckBox()
        self.together.setChecked(True)
        self.answers = [
            self._key("Y", tr("Yes"), "check", lambda: self._answer(True), "primary"),
            self._key("N", tr("No"), "close", lambda: self._answer(False)),
            self._key("R", tr("No, because…"), "", self._ask_reason),
            self._key("O", tr("Other topic"), "tag-outline", self._ask_other),
            self._key("S", tr("Skip"), "debug-step-over", flow.skip),
        ]
        self.star = self._tool("Shift+S", tr("Star"), "star-outline", self._toggle_star)
        tools = (
            self.star,
            self._tool("W", tr("Write a note"), "note-edit-outline", self._ask_note),
            self._tool("Shift+O", tr("Open the original"), "open-in-new", self._open_original),
            self._tool("C", tr("What belongs in this topic"), "format-list-checks", self._ask_criteria),
        )
        self.criteria, self.note = label(wrap=True), label(role="muted", wrap=True)
        self.note.setContentsMargins(18, 8, 18, 0)
        self._criteria = ""
        self._reasons: list[str] = []
        self.undo = self._key("U", tr("Undo"), "undo", flow.undo)
        command(self, tr("With or without its near-duplicates"), self.together.toggle, "D")
        self.empty = EmptyState("check-all")
        asking = row(self.dot, (self.question, 1), self.together, row(*tools, spacing=0))
        asked = frame(column(asking, self.criteria, margins=(12, 5, 6, 5), spacing=0), "note")
        self.criteria.setContentsMargins(22, 0, 6, 4)
        self.pages = pages(frame(column(asked, self.finder, (self.text, 1), self.note, spacing=0)), self.empty)
        keys = row(*self.answers, None, self.undo)
        self.setLayout(column(frame(column((self.pages, 1), keys, margins=18, spacing=14), "card")))
        self.setFocusProxy(self.text)
        flow.moved.connect(self.show_current)
        flow.stepped.connect(lambda: self.undo.setEnabled(True))
        session.changed.connect(self._note_change)
        session.runner.jobs_changed.connect(self._explain_wait)
        session.theme_changed.connect(self.show_current)

    def show_current(self) -> None:
        question, had_focus = self.flow.current, self.isAncestorOf(self.window().focusWidget() or self.window())
        for key in self.answers:
            key.setEnabled(question is not None)
        self.undo.setEnabled(self.flow.can_undo)
        self.pages.setCurrentIndex(0 if question else 1)
        self.setFocusProxy(self.text if question else None)  # type: ignore[arg-type]
        if had_focus:
            self.setFocus()
        if question is None:
            self._explain_wait()
            return
        document = question.document
        self.dot.setPixmap(dot(self.session.colour(question.topic)).pixmap(14))
        self.question.setText(tr("Does this belong to “{topic}”?", topic=question.topic))
        self.together.setText(tr("Also its near-duplicates: {count} (D)", count=len(question.copies)))
        self.together.setVisible(bool(question.copies))
        text, self._evidence = reflowed(document.text), []
        self.text.show_text(question.title, facts_of(document.date, question.outlet), text, document)
        self.finder.show_text(text, ())
        self._show_marks(None, self._criteria, self._reasons)
        self._read_marks()
        routing = self.session.project.routing

        def highlight(why: "Explanation") -> None:
            if question is self.flow.current:
                self._evidence = [each for each in why.highlights if each[2] > 0]
                self._mark()
                self.finder.show_evidence(why, bool(why.passages))

        self.flow.read(lambda: routing.explain(question.id, question.topic), highlight, "evidence")

    def _mark(self) -> None:
        self.finder.mark(self._evidence)

    def _explain_wait(self) -> None:
        if self.session.is_importing:
            self.empty.say(tr("The archive is still being read in."), "")
        elif self.flow.is_waiting:
            self.empty.say(tr("Choosing the next document…"), "")
        else:
            self.empty.say(tr("Nothing left to ask"), tr("Choose another topic or aim, or add more documents."))
        self.empty.picture.setVisible(not (self.flow.is_waiting or self.session.is_importing))

    def _note_change(self, change: Change) -> None:
        if change & (Change.MARKS | Change.LABELS) and self.isVisible():
            self._read_marks()

    def _read_marks(self) -> None:
        if (question := self.flow.current) is None:
            return
        library, review = self.session.project.library, self.session.project.review

        def work() -> "tuple[Row | None, str, list[str]]":
            found = next(iter(library.rows(library.rows_of([question.id]))), None)
            return found, review.criteria(question.topic), review.reasons(question.topic)

        def show(found: "tuple[Row | None, str, list[str]]") -> None:
            if question is self.flow.current:
                self._show_marks(*found)

        self.session.read(self, work, show, key="marks", lane="quick")

    def _show_marks(self, found: "Row | None", criteria: str, reasons: list[str]) -> None:
        self._criteria, self._reasons = criteria, reasons
        set_icon(self.star, *(("star", "warning") if found and found.starred else ("star-outline", "muted")))
        note = tr("Your note: {note}", note=found.note) if found and found.note else ""
        for place, text in ((self.criteria, criteria), (self.note, note)):
            place.setText(formats.shortened(formats.dotted(*text.splitlines()), _LETTERS_SHOWN))
            place.setToolTip(tooltip(text))
            place.setVisible(bool(text))

    def _key(self, key: str, text: str, icon: str, act: Callable[[], object], role: str = "") -> QPushButton:
        command(self, text, act, key)
        made = button(f"{text} ({key})", act, icon=icon, role=role)
        made.setAccessibleName(text)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Space pages through the text, and must not answer
        return made

    def _tool(self, key: str, text: str, icon: str, act: "Callable[[Question], object]") -> QToolButton:
        action = command(self, text, lambda: self.flow.current and act(self.flow.current), key)
        made = icon_button(icon, f"{text} ({key})", action.trigger)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return made

    def _toggle_star(self, question: "Question") -> None:
        library = self.session.project.library

        def toggle() -> None:
            library.star([question.id], not library.rows(library.rows_of([question.id]))[0].starred)

        self.flow.mark(question, toggle)

    def _ask_note(self, question: "Question") -> None:
        library = self.session.project.library

        def save(text: str) -> None:
            self.flow.mark(question, lambda: library.note(question.id, text))

        def ask(rows: "list[Row]") -> None:
            ask_paragraph(self, tr("Note"), "", rows[0].note, save)

        self.session.read(self, lambda: library.rows(library.rows_of([question.id])), ask, lane="quick")

    def _open_original(self, question: "Question") -> None:
        self.session.read(self, lambda: originals.locate(self.session.project, question.document), originals.show)

    def _ask_criteria(self, question: "Question") -> None:
        review = self.session.project.review

        def save(text: str) -> None:
            self.session.write(lambda: review.set_criteria(question.topic, text), Change.MARKS)

        hint = tr("Write down what to include and what to leave out. It stays in sight, and goes into the record.")
        ask_paragraph(self, tr("What belongs in this topic"), hint, self._criteria, save)

    def _answer(self, relevant: bool, other: str | None = None, reason: str = "") -> None:
        self.flow.answer(relevant, self.together.isChecked(), other, reason)

    def _ask_reason(self) -> None:
        def answer(reason: str) -> None:
            if question is self.flow.current:
                self._answer(False, reason=reason)

        if (question := self.flow.current) is not None:
            ask_reason(self, self._reasons, answer)

    def _ask_other(self) -> None:
        if self.flow.current is not None:
            TopicChooser(self.session, self, tr("Other topic"), lambda topic: self._answer(False, topic)).open()
