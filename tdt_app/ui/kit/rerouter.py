"""After a correction: refit, then route the stored documents again in the background, those in sight first."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from tdt_app.ui.kit.changes import Change

if TYPE_CHECKING:
    from tdt_app.ui.kit.session import Session

ROWS_A_STEP = 1000
REPORT_SECONDS = 0.4


class Rerouter(QObject):
    progressed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.in_sight: list[int] = []  # the list keeps this up to date
        self.judged: set[int] = set()  # the rows of the next correction, which are not "other documents"
        self.stale_rows = 0
        self._session = session
        self._moved: set[int] | None = None
        self._spared: set[int] = set()
        self._fresh: set[int] = set()
        self._corrections = 0
        self._is_working = self._is_due = False
        # Arrivals change the model too, but there is no hurry about what that does to older documents.
        self._after_arrivals = QTimer(self, singleShot=True, interval=2000)
        self._after_arrivals.timeout.connect(self.start)
        session.changed.connect(self._note_change)

    @property
    def moved(self) -> int | None:
        """How many other documents the last correction has moved so far; None if there is none to speak of."""
        return None if self._moved is None else len(self._moved - self._spared)

    def is_stale(self, row: int) -> bool:
        return row < self.stale_rows and row not in self._fresh

    def start(self) -> None:
        self._is_due = True
        self._fresh = set()
        self._step()

    def _note_change(self, change: Change) -> None:
        if change & Change.LESSONS:
            self._corrections += 1
            self._moved, self._spared, self.judged = set(), self.judged, set()
            self.start()
        elif change & Change.DOCUMENTS and not self._after_arrivals.isActive():
            self._after_arrivals.start()

    def _step(self) -> None:
        if self._is_working:
            return
        self._is_working, self._is_due = True, False
        routing, corrections = self._session.project.routing, self._corrections
        first = [row for row in self.in_sight if row not in self._fresh]

        def work() -> tuple[set[int], int, bool]:
            if not routing.stale_rows():
                return set(), 0, False
            moved = routing.refresh(first) if first else routing.reroute(ROWS_A_STEP)
            until = time.monotonic() + (0 if first else REPORT_SECONDS)
            while (left := routing.stale_rows()) and time.monotonic() < until and not self._is_due:
                moved |= routing.reroute(ROWS_A_STEP)
            return moved, left, True

        def then(result: tuple[set[int], int, bool]) -> None:
            moved, self.stale_rows, worked = result
            self._is_working = False
            if corrections == self._corrections:
                self._fresh.update(first)
                if self._moved is not None:
                    self._moved |= moved
                self.progressed.emit()
            if worked:
                self._session.changed.emit(Change.DECISIONS)
            if self.stale_rows or self._is_due:
                self._step()
            else:
                self._moved = None

        self._session.read(self, work, then, failed=self._give_up, lane="job")

    def _give_up(self, sentence: str) -> None:
        self._is_working = False
        self._session.complain(sentence)
