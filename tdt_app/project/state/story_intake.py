"""The intake's story step. Stories are primary data, and the detector's state is a cache that catches up with them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import numpy as np

from tdt_app.errors import StorageError
from tdt_app.project.state import saved_state
from tdt_app.project.state.term_cache import TermCache
from tdt_app.store import Database, documents, stories
from tdt_app.store.journal import Change

if TYPE_CHECKING:
    from tdt_app.engine.stories import Detection, StoryDetector

_CACHE = "stories"
_REPLAY_AT_ONCE = 4000


class StoryIntake:
    """Used under the workspace's `intake_lock`, except for `note_changes`."""

    def __init__(self, db: Database, terms: TermCache) -> None:
        self._db, self._terms = db, terms
        self._detector: StoryDetector | None = None
        self._saved_rows = 0
        self._is_edited = False  # since the detector last followed the stored stories

    def detector(self) -> StoryDetector:
        """One that has seen every stored document, and every edit."""
        if self._detector is None:
            from tdt_app.engine.stories import StoryDetector

            self._detector = saved_state.load(self._db, _CACHE, StoryDetector)
            self._saved_rows, self._is_edited = len(self._detector), True
        if self._is_edited:
            self._follow(self._detector)
        stored = documents.count(self._db)
        for start in range(len(self._detector), stored, _REPLAY_AT_ONCE):
            rows = list(range(start, min(start + _REPLAY_AT_ONCE, stored)))
            fields = documents.fields(self._db, rows)
            times, story = np.array([f.date for f in fields], float), np.array([f.story for f in fields], np.int64)
            self._detector.replay(self._terms.bags(rows, keep=False), times, story)
        return self._detector

    def record(self, detection: Detection) -> None:
        """Inside the transaction that stores the documents, after they are in."""
        if self._is_edited:  # the analyst edited stories meanwhile, and the detector's merges might undo that
            stories.follow_merges(self._db, documents.count(self._db) - len(detection.story))
        else:
            stories.merge(self._db, detection.merges)

    def note_changes(self, changes: list[Change]) -> None:
        """Inside the transaction of any action of the analyst's, or of its undoing."""
        for change in changes:
            self._is_edited |= change.table in (stories.MARKS, stories.MERGES, stories.PLACEMENTS)
            if change.table == stories.PLACEMENTS:
                stories.apply_placements(self._db, change)

    @contextmanager
    def forgetting(self, rows: list[int]) -> Iterator[None]:
        """Around the transaction that wipes these documents and the saved state."""
        self._db.require_writable()
        # A text that was revised in place is no longer the one that the detector counted, so all is replayed later.
        detector = None if np.isin(rows, self._terms.revised).any() else self.detector()
        bags = self._terms.bags(rows, keep=False)
        self._detector, self._saved_rows = None, 0
        yield
        if detector:
            detector.forget(np.array(rows, np.int64), bags)
            self._detector = detector
            with suppress(StorageError):  # the documents have gone, and a full disk may refuse this cache
                self.save()

    def save(self) -> None:
        if self._detector is not None and len(self._detector) > self._saved_rows:
            saved_state.save(self._db, _CACHE, self._detector)
            self._saved_rows = len(self._detector)

    def reset(self) -> None:
        """Drop what the detector has seen since the last save."""
        self._detector = None

    def _follow(self, detector: StoryDetector) -> None:
        if not self._db.readonly:
            with self._db.write():  # waits for an edit that has set the flag to be committed
                self._is_edited = False
        story = np.array(stories.of_every_row(self._db, len(detector)), np.int64)
        detector.follow(story, list(stories.marks(self._db)))
