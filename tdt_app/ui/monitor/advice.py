"""The line above the list, with the state of the listed topic and a link to the next thing to do."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QMenu

from tdt_app.language import tr
from tdt_app.project import Topic, TopicSummary
from tdt_app.ui.kit import formats, menu_icon_button
from tdt_app.ui.kit.widgets import ElidedLabel, button, label, literal, row, set_role, tooltip
from tdt_app.ui.monitor.corrections import Corrections
from tdt_app.ui.monitor.places import Place
from tdt_app.ui.topics import wording
from tdt_app.ui.topics.menu import fill_topic_menu


class Advice(NamedTuple):
    text: str
    action: str
    state: tuple[str, str] = ("", "")  # a word, and the role that colours it


_Offer = tuple[Advice, Callable[[], None]]  # and what its action does


class AdviceStrip(QFrame):
    back_wanted = Signal()
    suggestions_wanted = Signal(object)  # a Topic

    def __init__(self, corrections: Corrections) -> None:
        super().__init__()
        self.setProperty("role", "header")
        self.setFixedHeight(34)
        self._session, self._documents, self._corrections = corrections.session, corrections.documents, corrections
        self._topic: Topic | None = None
        self._act: Callable[[], None] = self.back_wanted.emit
        self._shown: Advice | None = None
        self.state, self.text = label(), ElidedLabel(role="muted")
        self.action = button("", lambda: self._act(), role="link")
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.manage = menu_icon_button("tune-variant", tr("Manage this topic"), self.menu)
        self.setLayout(row(self.state, (self.text, 1), self.action, self.manage, margins=(14, 0, 8, 0)))
        self.hide()

    def follow(self, place: Place, home: Place, topic: Topic | None, summary: TopicSummary | None) -> None:
        """`place` is listed, and Back leads to `home`. The topic is the one that the list is about."""
        self._topic = topic
        advice, self._act = self._advice(place, home, summary) or (None, self._act)
        if advice == self._shown:
            return
        self._shown = advice
        self.setVisible(advice is not None)
        if advice:
            self.state.setText(advice.state[0])
            set_role(self.state, advice.state[1])
            for part in (self.state, self.manage):
                part.setVisible(bool(advice.state[0]))
            self.text.setText(advice.text)
            self.text.setToolTip(tooltip(advice.text))
            self.action.setText(literal(advice.action))

    def _advice(self, place: Place, home: Place, summary: TopicSummary | None) -> _Offer | None:
        topic, suggest, back = self._topic, self.suggestions_wanted.emit, self.back_wanted.emit
        if topic and place.kind == "suggestions":
            return Advice(self._of_suggestions(topic), tr("More suggestions")), partial(suggest, topic)
        if summary:
            return self._of_topic(summary)
        if place.kind == "doubted":
            return Advice(self._of_doubt(), tr("Back")), back
        if place != home:
            return Advice("", tr("Back to {place}", place=formats.shortened(home.title, 30))), back
        return None

    def _of_suggestions(self, topic: Topic) -> str:
        contents = self._documents.contents
        rows = [contents.rows.get(key) for key in contents.keys]
        if rows and all(each and topic.name in each.verdicts for each in rows):
            return tr("All answered. Press Esc to see the topic.")
        return tr("Press Y if it belongs, N if it does not.")

    def _of_doubt(self) -> str:
        current = self._documents.current
        if current is None or (doubt := self._corrections.doubted.get(current.row)) is None:
            return ""
        topic, chance = formats.shortened(doubt.topic, 20), formats.chance(doubt.probability)
        if current.verdicts.get(doubt.topic) != doubt.relevant:
            return tr("You have changed this label.")
        if doubt.relevant:
            return tr("You said Y to “{topic}”, but the filter gives it {chance}. Y or N?", topic=topic, chance=chance)
        return tr("You said N to “{topic}”, but the filter gives it {chance}. Y or N?", topic=topic, chance=chance)

    def _of_topic(self, summary: TopicSummary) -> _Offer:
        text, state = wording.need(summary), wording.state(summary)
        if summary.examples < wording.FIRST_EXAMPLES:
            return Advice(text, tr("Suggestions"), state), partial(self.suggestions_wanted.emit, summary.topic)
        teach = partial(self._session.show_view, "review", topic=summary.topic.name, aim="teach")
        return Advice(text, tr("Teach it"), state), teach

    def _fill_menu(self) -> None:
        self.menu.clear()
        if self._topic:
            fill_topic_menu(self.menu, self._session, self.window(), self._topic)
