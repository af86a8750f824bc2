"""The three first steps in a new project."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from tdt_app.language import tr
from tdt_app.ui.kit import set_icon
from tdt_app.ui.kit.widgets import button, icon_button, label, row, set_role
from tdt_app.ui.monitor.entries import SidebarContents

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

    def show_progress(self, overview: SidebarContents) -> bool:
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
