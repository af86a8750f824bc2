"""The line above the list, which says how what is listed stands, and the one thing to do next."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QFrame, QMenu

from tdt_app.language import tr
from tdt_app.project import Topic, TopicSummary
from tdt_app.ui.kit import formats, menu_icon_button
from tdt_app.ui.kit.widgets import ElidedLabel, button, label, literal, row, set_role, tooltip
from tdt_app.ui.topics import wording
from tdt_app.ui.topics.menu import fill_topic_menu

if TYPE_CHECKING:
    from tdt_app.ui.monitor.view import MonitorView


class Advice(NamedTuple):
    text: str
    action: str
    state: tuple[str, str] = ("", "")  # a word, and the role that colours it


class AdviceStrip(QFrame):
    def __init__(self, view: MonitorView) -> None:
        super().__init__()
        self.setProperty("role", "header")
        self.setFixedHeight(34)
        self._view, self._act = view, view.back
        self._shown: Advice | None = None
        self.state, self.text = label(), ElidedLabel(role="muted")
        self.action = button("", lambda: self._act(), role="link")
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.manage = menu_icon_button("tune-variant", tr("Manage this topic"), self.menu)
        self.setLayout(row(self.state, (self.text, 1), self.action, self.manage, margins=(14, 0, 8, 0)))
        self.hide()

    def follow(self) -> None:
        advice, self._act = self._advice() or (None, self._act)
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

    def _advice(self) -> tuple[Advice, Callable[[], None]] | None:
        view, place, topic = self._view, self._view.listing.place, self._view.topic
        if topic and place.kind == "suggestions":
            return Advice(self._of_suggestions(topic), tr("More suggestions")), partial(view.suggest, topic)
        if topic and (summary := view.overview.summaries.get(topic.name)):
            return self._of_topic(summary)
        if place.kind == "doubted":
            return Advice(self._of_doubt(), tr("Back")), view.back
        if place != view.home:
            return Advice("", tr("Back to {place}", place=formats.shortened(view.home.title, 30))), view.back
        return None

    def _of_suggestions(self, topic: Topic) -> str:
        contents = self._view.documents.contents
        rows = [contents.rows.get(key) for key in contents.keys]
        if rows and all(each and topic.name in each.verdicts for each in rows):
            return tr("All answered. Press Esc to see the topic.")
        return tr("Press Y if it belongs, N if it does not.")

    def _of_doubt(self) -> str:
        current = self._view.documents.current
        if current is None or (doubt := self._view.corrections.doubted.get(current.row)) is None:
            return ""
        topic, chance = formats.shortened(doubt.topic, 20), formats.chance(doubt.probability)
        if current.verdicts.get(doubt.topic) != doubt.relevant:
            return tr("You have changed this label.")
        if doubt.relevant:
            return tr("You said Y to “{topic}”, but the filter gives it {chance}. Y or N?", topic=topic, chance=chance)
        return tr("You said N to “{topic}”, but the filter gives it {chance}. Y or N?", topic=topic, chance=chance)

    def _of_topic(self, summary: TopicSummary) -> tuple[Advice, Callable[[], None]]:
        text, state, view = wording.need(summary), wording.state(summary), self._view
        if summary.examples < wording.FIRST_EXAMPLES:
            return Advice(text, tr("Suggestions"), state), partial(view.suggest, summary.topic)
        teach = partial(view.session.show_view, "review", topic=summary.topic.name, aim="teach")
        return Advice(text, tr("Teach it"), state), teach

    def _fill_menu(self) -> None:
        self.menu.clear()
        if topic := self._view.topic:
            fill_topic_menu(self.menu, self._view.session, self._view, topic)
