"""After a correction: refit, then route the stored documents again in the background, those in sight first."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from tdt_app.ui.kit.changes import Change
from tdt_app.ui.kit.runner import Runner, Task

if TYPE_CHECKING:
    from tdt_app.project import Project

ROWS_A_STEP = 500
REPORT_SECONDS = 0.4
_Done = tuple[set[int], int]  # the rows that moved, and how many are still stale


class Rerouter(QObject):
    progressed = Signal()
    changed = Signal(object)  # a Change
    failed = Signal(str)

    def __init__(self, project: Project, runner: Runner) -> None:
        super().__init__(runner)
        self.in_sight: list[int] = []  # the list keeps this up to date
        self.judged: set[int] = set()  # the rows of the next correction, left out of the count of `moved`
        self.stale_rows = 0
        self._project, self._runner = project, runner
        self._moved: set[int] | None = None
        self._spared: set[int] = set()
        self._fresh: set[int] = set()
        self._corrections = 0
        self._is_working = self._is_paused = False  # the background pass over all rows
        # New documents change the model too, but only slightly, so re-routing after them can wait.
        self._after_arrivals = QTimer(self, singleShot=True, interval=2000)
        self._after_arrivals.timeout.connect(self.start)

    @property
    def moved(self) -> int | None:
        """How many other documents the last correction has moved so far; None if there is none to speak of."""
        return None if self._moved is None else len(self._moved - self._spared)

    def is_stale(self, row: int) -> bool:
        return row < self.stale_rows and row not in self._fresh

    def start(self) -> None:
        """The rows in sight are done at once, without waiting for a step that is under way."""
        routing, rows, corrections = self._project.routing, self.in_sight, self._corrections
        self._fresh, self._is_paused = set(), True

        def work() -> _Done | None:
            return (routing.refresh(rows), routing.stale_rows()) if routing.stale_rows() else None

        def then(done: _Done | None) -> None:
            if corrections == self._corrections:
                self._is_paused, self._fresh = False, set(rows)
            self._report(done, corrections)

        self._runner.submit(Task(work, then, self._give_up, self, key=self, lane="quick"))

    def note_change(self, change: Change) -> None:
        if change & Change.TEACHING:
            self._corrections += 1
            self._moved, self._spared, self.judged = set(), self.judged, set()
            self.start()
        elif change & Change.DOCUMENTS and not self._after_arrivals.isActive():
            self._after_arrivals.start()

    def _step(self) -> None:
        routing, corrections = self._project.routing, self._corrections
        self._is_working = True
        first = [row for row in self.in_sight if row not in self._fresh]  # the list may have been scrolled

        def work() -> _Done:
            moved, until = routing.refresh(first) if first else set(), time.monotonic() + REPORT_SECONDS
            while (left := routing.stale_rows()) and time.monotonic() < until and not self._is_paused:
                moved |= routing.reroute(ROWS_A_STEP)
            return moved, left

        def then(done: _Done) -> None:
            self._is_working = False
            if corrections == self._corrections:
                self._fresh.update(first)
            self._report(done, corrections)

        def failed(sentence: str) -> None:
            self._is_working = False
            self._give_up(sentence)

        self._runner.submit(Task(work, then, failed, self, lane="job"))

    def _report(self, done: _Done | None, corrections: int) -> None:
        """Announce a finished step and start the next. `corrections` is their count when the step began."""
        moved, left = done or (set(), 0)
        if corrections == self._corrections:
            self.stale_rows = left
            if self._moved is not None:
                self._moved |= moved
            self.progressed.emit()
        if done:
            self.changed.emit(Change.DECISIONS)
        if not (self._is_working or self._is_paused):
            if self.stale_rows:
                self._step()
            else:
                self._moved = None

    def _give_up(self, sentence: str) -> None:
        self._is_paused = True
        self.failed.emit(sentence)
