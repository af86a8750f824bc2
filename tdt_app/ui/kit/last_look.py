"""Where "since I last looked" begins: at the last document shown before the window was closed or long left alone."""

import time

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

LONG_ABSENCE = 30 * 60  # seconds


class LastLook(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.row = self._shown = -1
        self.is_known = False  # whether `row` has been read from the project yet
        self._left: tuple[float, int] | None = None  # when the analyst turned away, and what they had seen
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.applicationStateChanged.connect(self.note_state)

    @property
    def seen(self) -> int:
        """Where the next look would begin if the project closed now."""
        return max(self._left[1] if self._left else self._shown, self.row)

    def note_seen(self, row: int) -> None:
        """A view has shown the documents up to this one."""
        self._shown = max(self._shown, row)

    def note_state(self, state: Qt.ApplicationState) -> None:
        if state != Qt.ApplicationState.ApplicationActive:
            self._left = self._left or (time.time(), self._shown)
        elif self._left:
            (when, seen), self._left = self._left, None
            if time.time() - when > LONG_ABSENCE:
                self.begin_after(seen)

    def catch_up(self) -> None:
        self.begin_after(self._shown)

    def begin_after(self, row: int) -> None:
        self.row, self.is_known = max(row, self.row), True
        self.changed.emit()
