"""Advice above the list: the three first steps, and the state of the topic on show."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from tdt_app.language import tr
from tdt_app.project.labels.topics import TopicSummary
from tdt_app.ui.kit import ElidedLabel, button, icon_button, label, literal, row, set_icon, set_role, tooltip
from tdt_app.ui.monitor.entries import Overview
from tdt_app.ui.topics import wording

VERDICTS_TO_START = 3


class FirstSteps(QFrame):
    dismissed = Signal()

    def __init__(self, *actions: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        texts = tr("Add a folder or feed"), tr("Name what you care about"), tr("Confirm a few suggestions")
        self.steps = [button(text, action) for text, action in zip(texts, actions, strict=True)]
        close = icon_button("close", tr("Hide these steps"), self.dismissed.emit)
        self.setLayout(
            row(label(tr("Get started"), "heading"), *self.steps, None, close, margins=(16, 8, 8, 8), spacing=12)
        )
        self.hide()

    def show_progress(self, overview: Overview) -> bool:
        """Returns whether any step is left."""
        verdicts = sum(summary.examples + summary.counterexamples for summary in overview.summaries.values())
        done = [bool(overview.documents or overview.sources), bool(overview.summaries), verdicts >= VERDICTS_TO_START]
        for place, (step, is_done) in enumerate(zip(self.steps, done, strict=True)):
            is_next = not is_done and all(done[:place])
            set_role(step, "primary" if is_next else "")
            glyph = "check-circle" if is_done else f"numeric-{place + 1}-circle-outline"
            set_icon(step, glyph, "good" if is_done else "on_accent" if is_next else "muted")
        self.steps[2].setEnabled(done[1])
        return not all(done)


class AdviceStrip(QFrame):
    """One line on the list below it, with the one thing to do next."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "header")
        self.state, self.advice = label(), ElidedLabel(role="muted")
        self._act: Callable[[], object] = self.hide
        self.action = button("", lambda: self._act(), role="link")
        self.setLayout(row(self.state, (self.advice, 1), self.action, margins=(14, 4, 8, 4)))
        self.hide()

    def say(self, advice: str, action: str, act: Callable[[], object], state: tuple[str, str] = ("", "")) -> None:
        self.state.setText(state[0])
        self.state.setVisible(bool(state[0]))
        set_role(self.state, state[1])
        self.advice.setText(advice)
        self.advice.setToolTip(tooltip(advice))
        self.action.setText(literal(action))
        self._act = act
        self.show()

    def describe(self, summary: TopicSummary, suggest: Callable[[], object]) -> None:
        self.say(wording.need(summary), tr("Suggestions"), suggest, wording.state(summary))
