"""Why a document is, or is not, in a topic: the verdict, the words, and the nearest labelled documents."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Session, Table, TopicPicker, formats, icon
from tdt_app.ui.kit.widgets import ElidedLabel, column, label, row, tooltip
from tdt_app.ui.topics import wording

if TYPE_CHECKING:
    from tdt_app.project.routing.explaining import Explanation


class Why(QWidget):
    document_wanted = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.picker = TopicPicker(session, tr("Why not in…"))
        self.picker.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.picker.setFixedWidth(150)
        self.verdict = label(wrap=True)
        self.verdict.setFixedHeight(34)
        self.words_for, self.words_against = ElidedLabel(), ElidedLabel(role="muted")
        self._names = label(tr("For"), "good"), label(tr("Against"), "bad")
        for name in self._names:
            name.setFixedWidth(max(each.sizeHint().width() for each in self._names))
        self._alike = label(role="caption")
        self._alike.setIndent(4)
        self.neighbours = Table(tr("The most similar that you have labelled"), 2, numeric=[1])
        self.neighbours.setProperty("role", "flush")
        self.neighbours.setMinimumHeight(26)
        self.neighbours.opened.connect(self.document_wanted)
        words = column(
            row(self._names[0], (self.words_for, 1)),
            row(self._names[1], (self.words_against, 1)),
            spacing=3,
            margins=(4, 0, 0, 0),
        )
        top = row(self.picker, (self.verdict, 1), spacing=10)
        self.setLayout(
            column(top, words, (column(self._alike, self.neighbours, spacing=0), 1), margins=(12, 8, 12, 0), spacing=6)
        )

    def show_nothing(self, reason: str = "") -> None:
        self.verdict.setText(reason)
        self._show_words([], [])
        self._alike.clear()
        self.neighbours.set_rows([])

    def show_explanation(self, why: Explanation) -> None:
        topic = self._session.topic(self.picker.topic)
        self.verdict.setText(_verdict(why, is_paused=bool(topic and topic.paused)))
        self._show_words(why.words_for, why.words_against)
        self._alike.setText(self.neighbours.accessibleName() if why.neighbours else "")
        cells = [
            [each.title or each.id, tr("{share} alike", share=formats.percent(each.similarity))]
            for each in why.neighbours
        ]
        for item, each in zip(
            self.neighbours.set_rows(cells, [each.id for each in why.neighbours]), why.neighbours, strict=True
        ):
            item.setIcon(0, icon("check", "good") if each.relevant else icon("close", "bad"))
            said = wording.verdict(each.relevant)
            item.setToolTip(0, tooltip(f"{each.title}\n{said}"))

    def _show_words(self, *sides: list[tuple[str, float]]) -> None:
        lines = zip(self._names, (tr("For"), tr("Against")), (self.words_for, self.words_against), sides, strict=True)
        for name, title, shown, words in lines:
            shown.setText(formats.dotted(*(word for word, _ in words)))
            shown.setToolTip(tooltip(shown.text()))
            name.setText(title if words else "")


def _verdict(why: Explanation, is_paused: bool) -> str:
    if why.verdict is not None:
        return wording.verdict(why.verdict)
    chance, needed = formats.chance(why.probability), formats.chance(why.threshold)
    if is_paused:
        return tr("{chance} likely to belong. The topic is paused, and catches nothing new.", chance=chance)
    if why.rule is not None:
        return tr("One of your rules puts this in the topic.") if why.rule else tr("One of your rules keeps this out.")
    said = tr("{chance} likely to belong; {needed} is needed.", chance=chance, needed=needed)
    return f"{said} {tr('Provisional: few labels so far.')}" if why.provisional else said
