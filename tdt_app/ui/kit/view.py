"""The base of every page and panel that shows the project and must keep up with it."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from tdt_app.ui.kit.changes import Change
from tdt_app.ui.kit.session import Session

T = TypeVar("T")


class View(QWidget):
    """`refresh` is called when the view is first shown, and after a change that it watches, but only while in sight."""

    watches = Change.ALL
    pause_ms = 500  # the least time between refreshes, however fast changes come
    longest_pause_ms = 3000

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.session = session
        self.is_held = False  # then it does not refresh
        self._is_stale = True
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self.refresh_if_due)
        session.changed.connect(self._note_change)
        session.theme_changed.connect(self.invalidate)
        # Queued, so that the view's own pickers have the new topics before it refreshes.
        session.topics_changed.connect(self._note_topics, Qt.ConnectionType.QueuedConnection)

    def refresh(self) -> None:
        """Ask for what the view shows, with `session.read`."""

    def fetch(
        self, work: Callable[[], T], then: Callable[[T], object], failed: Callable[[str], object] | None = None
    ) -> None:
        """`session.read` for `refresh`. The longer it takes, the less often it runs: a tenth of the time."""

        def timed() -> T:
            started = time.monotonic()
            result = work()
            self.pause_ms = min(
                max(type(self).pause_ms, int(10_000 * (time.monotonic() - started))), self.longest_pause_ms
            )
            return result

        self.session.read(self, timed, then, key="refresh", failed=failed)

    def reveal(self, *args: Any, **what: Any) -> None:
        """Show what `session.show_view` was asked for."""

    def invalidate(self) -> None:
        self._is_stale = True
        if not self._pause.isActive():
            self.refresh_if_due()

    @property
    def refresh_is_due(self) -> bool:
        return self._is_stale and self.isVisible() and not self.is_held

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh_if_due()

    def _note_change(self, change: Change) -> None:
        if change & self.watches & Change.TOPICS:  # the analyst has just edited a topic, so refresh at once
            self._pause.stop()
        if change & self.watches:
            self.invalidate()

    def _note_topics(self) -> None:
        self._note_change(Change.TOPICS)

    def refresh_if_due(self) -> None:
        if self.refresh_is_due:
            self._is_stale = False
            self._pause.start(self.pause_ms)
            self.refresh()
