"""The intake's story step. Stories are primary data, and the detector's state is a cache that catches up with them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from tdt_app.project import saved_state
from tdt_app.project.term_cache import TermCache
from tdt_app.store import Database, documents, stories

if TYPE_CHECKING:
    from tdt_app.engine.stories import Detection, StoryDetector

_CACHE = "stories"
_REPLAY_AT_ONCE = 4000


class StoryIntake:
    """Used under the workspace's `intake_lock`."""

    def __init__(self, db: Database, terms: TermCache) -> None:
        self._db, self._terms = db, terms
        self._detector: StoryDetector | None = None
        self._saved_rows = 0

    def detector(self) -> StoryDetector:
        """One that has seen every stored document."""
        if self._detector is None:
            from tdt_app.engine.stories import StoryDetector

            self._detector = saved_state.load(self._db, _CACHE, StoryDetector)
            self._saved_rows = len(self._detector)
        stored = documents.count(self._db)
        for start in range(len(self._detector), stored, _REPLAY_AT_ONCE):
            rows = list(range(start, min(start + _REPLAY_AT_ONCE, stored)))
            fields = documents.fields(self._db, rows)
            times, story = np.array([f.date for f in fields], float), np.array([f.story for f in fields], np.int64)
            self._detector.replay(self._terms.bags(rows, keep=False), times, story)
        return self._detector

    def record(self, detection: Detection) -> None:
        """Inside the transaction that stores the documents, after they are in."""
        stories.merge(self._db, detection.merges)

    def save(self) -> None:
        if self._detector is not None and len(self._detector) > self._saved_rows:
            saved_state.save(self._db, _CACHE, self._detector)
            self._saved_rows = len(self._detector)

    def reset(self) -> None:
        """Drop what the detector has seen since the last save."""
        self._detector = None
