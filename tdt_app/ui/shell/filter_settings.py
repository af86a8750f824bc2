"""The project's own page of the settings: which filter routes its documents."""

from PySide6.QtWidgets import QWidget

from tdt_app.language import tr
from tdt_app.project.lab import Pair
from tdt_app.ui.kit import Session
from tdt_app.ui.kit.widgets import column, label
from tdt_app.ui.lab.method import MethodField, adopt
from tdt_app.ui.shell.semantic_settings import SemanticSettings


class FilterSettings(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(enabled=False)
        self._session = session
        self._saved: Pair | None = None
        self.method, self.semantic = MethodField(), SemanticSettings(session)
        advice = tr("Leave this on auto, unless the Lab shows that another does better on your labels.")
        parts = label(advice, "muted", wrap=True), self.method, self.semantic
        self.setLayout(column(*parts, None, margins=(0, 14, 0, 0), spacing=12))
        session.read(self, lambda: Pair(*session.project.routing.method), self._show)

    def save(self) -> None:
        self.semantic.save()
        if self._saved not in (None, self.method.pair):
            adopt(self._session, self.method.pair)

    def _show(self, pair: Pair) -> None:
        self._saved = pair
        self.method.pick(pair)
        self.setEnabled(True)
