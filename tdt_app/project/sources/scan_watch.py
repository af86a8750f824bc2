"""Text recognition in the background, for as long as sources are monitored."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tdt_app.errors import CancelledError
from tdt_app.project.sources.scan_queue import ScanQueue
from tdt_app.project.sources.types import Update
from tdt_app.project.sources.watch import Post
from tdt_app.store import scans

_log = logging.getLogger(__name__)


class ScanWatch:
    """Its thread ends with the queue, which frees the models' memory."""

    def __init__(self, post: Post) -> None:
        self._post, self._stopped = post, threading.Event()
        self._queue = ScanQueue(post.workspace, post.listener, self._inside)
        self.failed = False
        self.thread = threading.Thread(target=self._run, name="tdt-scans", daemon=True)

    def stop(self) -> None:
        self._stopped.set()
        self._queue.parsers.close()

    @contextmanager
    def _inside(self) -> Iterator[None]:
        with self._post.gate:
            if self._stopped.is_set():
                raise CancelledError
            yield

    def _run(self) -> None:
        try:
            with self._queue.parsers:
                while self._read_next_file():
                    pass
        except CancelledError:
            pass
        except Exception:
            self.failed = True
            _log.exception("Text recognition has stopped")

    def _read_next_file(self) -> bool:
        """The queue is looked at afresh for each, as the analyst may dismiss a scan or pause its source."""
        with self._inside():
            waiting = scans.waiting(self._post.workspace.db)
            if not waiting:
                self._post.listener(Update(0))
                return False
        of_file = [row for row in waiting if (row.source, row.item) == (waiting[0].source, waiting[0].item)]
        self._queue.run(of_file, behind=len(waiting) - len(of_file))
        return True
