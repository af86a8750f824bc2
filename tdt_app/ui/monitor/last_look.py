"""Where "since I last looked" begins: at the last document listed before the window was closed or long left alone."""

import time
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from tdt_app.ui.kit import Change, Session

LONG_ABSENCE = 30 * 60  # seconds


class LastLook(QObject):
    changed = Signal()

    def __init__(self, session: Session, newest_listed: Callable[[], int], parent: QObject) -> None:
        super().__init__(parent)
        self.row = -1
        self._session, self._newest_listed = session, newest_listed
        self._left: tuple[float, int] | None = None  # when the analyst turned away, and what they had seen
        session.read(self, lambda: session.project.library.recall("last look", -1), self._begin_after, lane="quick")
        session.closing.connect(self._save)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.applicationStateChanged.connect(self.note_state)

    def note_state(self, state: Qt.ApplicationState) -> None:
        if state != Qt.ApplicationState.ApplicationActive:
            self._left = self._left or (time.time(), self._newest_listed())
        elif self._left:
            (when, seen), self._left = self._left, None
            if time.time() - when > LONG_ABSENCE:
                self._begin_after(seen)

    def _begin_after(self, row: int) -> None:
        self.row = row
        self.changed.emit()

    def _save(self) -> None:
        seen = max(self._left[1] if self._left else self._newest_listed(), self.row)
        self._session.write(lambda: self._session.project.library.remember("last look", seen), Change.NOTHING)
