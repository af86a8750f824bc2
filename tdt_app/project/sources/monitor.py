"""Runs a thread for each watched folder and each feed that is due, so that no source waits for another."""

import logging
import threading
import time
from contextlib import suppress

from tdt_app.errors import StorageError
from tdt_app.project.sources.feed_watch import FeedWatch
from tdt_app.project.sources.folder_watch import FolderWatch
from tdt_app.project.sources.scan_queue import remembered
from tdt_app.project.sources.scan_watch import ScanWatch
from tdt_app.project.sources.types import Listener
from tdt_app.project.sources.watch import Post, Watch
from tdt_app.project.state.workspace import Workspace
from tdt_app.sources.parsing.pool import Parsers
from tdt_app.store import documents, scans, sources

_FEEDS_AT_ONCE = 48
_BUSY_TICK = 0.05
_IDLE_TICK = 1.0
_AFTER_FAULT = 30.0
_SAVING_PERIOD = 600.0
_PARTING_SECONDS = 1.0
_log = logging.getLogger(__name__)


class Monitor:
    """With `once`, it visits each source one time and ends."""

    def __init__(self, workspace: Workspace, gate: threading.RLock, listener: Listener, once: bool) -> None:
        self._workspace, self._gate, self._once = workspace, gate, once
        # Feeds have parsers of their own, or a folder of long PDFs would hold them up.
        self._folder_post = Post(workspace, gate, Parsers(recognise=remembered(workspace.db)), listener)
        self._feed_post = Post(workspace, gate, Parsers(2), listener)
        self._watches: dict[int, Watch] = {}
        self._abandoned: list[Watch] = []
        self._resting: dict[int, float] = {}
        self._scans: ScanWatch | None = None
        self._scans_rest_until = 0.0
        self._wake = threading.Event()
        self._stopping = False
        self.thread = threading.Thread(target=self._run, name="tdt-monitor", daemon=True)

    def restart(self, source: int) -> None:
        """Call inside the gate, when a source has changed."""
        if watch := self._watches.pop(source, None):
            watch.stop()
            self._abandoned.append(watch)
        self._resting.pop(source, None)
        self._wake.set()

    def stop(self) -> None:
        """When this returns, nothing more is written and the listener is not called again."""
        self._stopping = True
        for watch in list(self._watches.values()):
            watch.stop()
        self._wake.set()
        self.thread.join()

    def _run(self) -> None:
        db = self._workspace.db
        saved_at, saved_count = time.monotonic(), documents.count(db)
        try:
            while not self._stopping:
                self._wake.clear()
                with self._gate:
                    is_busy = self._dispatch()
                    is_recognising = self._dispatch_scans()
                if self._once and not self._watches and not is_recognising:
                    return
                if time.monotonic() - saved_at > _SAVING_PERIOD:
                    with suppress(StorageError):
                        if saved_count != (count := documents.count(db)):
                            self._workspace.save_caches()
                        saved_at, saved_count = time.monotonic(), count
                self._wake.wait(_BUSY_TICK if is_busy else _IDLE_TICK)
        except Exception:
            _log.exception("Monitoring has stopped")
        finally:
            self._wind_up()

    def _dispatch(self) -> bool:
        """Start what is due. True if something is waiting for a running watch to end."""
        now = time.time()
        self._abandoned = [watch for watch in self._abandoned if watch.thread.is_alive()]
        for source, watch in list(self._watches.items()):
            if not watch.thread.is_alive():
                del self._watches[source]
                self._resting[source] = float("inf") if self._once else now + _AFTER_FAULT * watch.failed
        room = _FEEDS_AT_ONCE - sum(isinstance(watch, FeedWatch) for watch in self._watches.values())
        for row in sorted(sources.listed(self._workspace.db), key=lambda row: (row.failures, row.next_check)):
            if self._stopping or row.paused or row.id in self._watches or self._resting.get(row.id, 0) > now:
                continue
            if row.kind == "folder":
                self._start(FolderWatch(self._folder_post, row, self._once))
            elif row.not_before <= now and (self._once or row.next_check <= now) and (room := room - 1) >= 0:
                self._start(FeedWatch(self._feed_post, row, self._once))
        return self._once or room < 0

    def _dispatch_scans(self) -> bool:
        """True while text recognition is at work."""
        if self._scans and not self._scans.thread.is_alive():
            self._scans_rest_until, self._scans = time.time() + _AFTER_FAULT * self._scans.failed, None
        if not self._scans and time.time() >= self._scans_rest_until and scans.waiting(self._workspace.db):
            self._scans = ScanWatch(self._folder_post)
            self._scans.thread.start()
        return self._scans is not None

    def _start(self, watch: Watch) -> None:
        self._watches[watch.row.id] = watch
        watch.thread.start()

    def _wind_up(self) -> None:
        with self._gate:
            watches: list[Watch | ScanWatch] = [*self._watches.values(), *self._abandoned, *filter(None, [self._scans])]
            for watch in watches:
                watch.stop()
        self._folder_post.parsers.close()
        self._feed_post.parsers.close()
        deadline = time.monotonic() + _PARTING_SECONDS
        for watch in watches:
            watch.thread.join(max(deadline - time.monotonic(), 0))
