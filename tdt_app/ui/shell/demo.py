"""The demo's banner, which streams the sample in and says that it is fictional."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame

from tdt_app.language import tr
from tdt_app.ui.kit import Change, Session
from tdt_app.ui.kit.widgets import ElidedLabel, button, label, picture, row

ARTICLE_MS = 2000


class DemoBanner(QFrame):
    def __init__(self, session: Session, new_project: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._session, self._demo = session, session.project.demo
        self.left = label(role="muted")
        self.pause = button(tr("Pause"), self._toggle, role="link")
        self.skip = button(tr("Skip to the end"), self._skip, role="link")
        self.timer = QTimer(self, interval=ARTICLE_MS)
        self.timer.timeout.connect(self.step)
        text = ElidedLabel(tr("This is a sample: every article is fictional and model-written. Nothing here is kept."))
        own = button(tr("Start my own project…"), new_project, role="link")
        parts = picture("flask-outline", 16, "accent"), (text, 1), self.left, self.pause, self.skip, own
        self.setLayout(row(*parts, margins=(14, 3, 10, 3)))
        self.timer.start()
        self._show()

    def step(self, count: int = 1) -> None:
        def work() -> None:
            self._session.project.today.alerts.check(self._demo.step(count))

        self._session.read(self, work, self._arrived, key="step", lane="job")

    def _skip(self) -> None:
        self.timer.stop()
        self._session.last_look.catch_up()
        self.step(self._demo.remains)

    def _arrived(self, _: object) -> None:
        self._session.changed.emit(Change.DOCUMENTS | Change.STORIES)
        self._show()

    def _toggle(self) -> None:
        self.pause.setText(tr("Resume") if self.timer.isActive() else tr("Pause"))
        (self.timer.stop if self.timer.isActive() else self.timer.start)()

    def _show(self) -> None:
        remains = self._demo.remains
        self.left.setText(tr("{count} to come", count=remains))
        if not remains:
            self.timer.stop()
            for part in (self.left, self.pause, self.skip):
                part.hide()
