"""One question: the document, and the five keys. It never shows what the filter thinks."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Session, command, dot
from tdt_app.ui.kit.widgets import ElidedLabel, EmptyState, button, column, frame, label, pages, row
from tdt_app.ui.reader.page import Page, facts_of, reflowed
from tdt_app.ui.review.flow import Flow
from tdt_app.ui.topics.chooser import TopicChooser


class QuestionCard(QWidget):
    def __init__(self, session: Session, flow: Flow) -> None:
        super().__init__()
        self.session, self.flow = session, flow
        self.dot, self.question = label(), ElidedLabel(role="heading")
        self.text = Page()
        self.together = QCheckBox()
        self.together.setChecked(True)
        self.answers = [
            self._key("Y", tr("Yes"), "check", lambda: self._answer(True), "primary"),
            self._key("N", tr("No"), "close", lambda: self._answer(False)),
            self._key("O", tr("Other topic"), "tag-outline", self._ask_other),
            self._key("S", tr("Skip"), "debug-step-over", flow.skip),
        ]
        self.undo = self._key("U", tr("Undo"), "undo", flow.undo)
        command(self, tr("With or without its near-duplicates"), self.together.toggle, "D")
        self.empty = EmptyState("check-all")
        asked = frame(row(self.dot, (self.question, 1), self.together, margins=(12, 8, 12, 8)), "note")
        self.pages = pages(frame(column(asked, (self.text, 1), spacing=0)), self.empty)
        keys = row(*self.answers, None, self.undo)
        self.setLayout(column(frame(column((self.pages, 1), keys, margins=18, spacing=14), "card")))
        self.setFocusProxy(self.text)
        flow.moved.connect(self.show_current)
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
            if self.flow.is_waiting:
                self.empty.say(tr("Choosing the next document…"), "")
            else:
                self.empty.say(tr("Nothing left to ask"), tr("Choose another topic or aim, or add more documents."))
            self.empty.picture.setVisible(not self.flow.is_waiting)
            return
        document = question.document
        self.dot.setPixmap(dot(self.session.colour(question.topic)).pixmap(14))
        self.question.setText(tr("Does this belong to “{topic}”?", topic=question.topic))
        self.together.setText(tr("Also its near-duplicates: {count} (D)", count=len(question.copies)))
        self.together.setVisible(bool(question.copies))
        self.text.show_text(question.title, facts_of(document.date, question.outlet), reflowed(document.text))

    def _key(self, key: str, text: str, icon: str, act: Callable[[], object], role: str = "") -> QPushButton:
        command(self, text, act, key)
        made = button(f"{text} ({key})", act, icon=icon, role=role)
        made.setAccessibleName(text)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Space pages through the text, and must not answer
        return made

    def _answer(self, relevant: bool, other: str | None = None) -> None:
        self.flow.answer(relevant, self.together.isChecked(), other)

    def _ask_other(self) -> None:
        if self.flow.current is not None:
            TopicChooser(self.session, self, tr("Other topic"), lambda topic: self._answer(False, topic)).open()
