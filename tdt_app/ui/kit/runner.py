"""All work happens here, off the GUI thread. Results come back to it.

Reads, writes, charts and each long job have their own threads, so that no label waits behind an import.
"""

import logging
import os
import sys
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from tdt_app.errors import CancelledError, NotFoundError, TdtError
from tdt_app.language import tr
from tdt_app.progress import Progress

T = TypeVar("T")
Lane = Literal["read", "quick", "write", "chart", "job"]
# One writer keeps writes in order, and matplotlib is not thread-safe.
_THREADS: dict[Lane, int] = {"read": 3, "quick": 3, "write": 1, "chart": 1, "job": 16}
# Held while a large library loads. Several loading at once leave the GUI thread too small a share of the GIL.
LOADING = threading.Lock()
log = logging.getLogger(__name__)


def sentence(error: BaseException) -> str:
    """What to tell the analyst. A bug goes to the log as well."""
    if isinstance(error, TdtError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    log.error("Unexpected error", exc_info=error)
    return tr("Something went wrong, and this step was not finished. Help > Show log has the details.")


def _give_way(lane: Lane) -> None:
    """Let the GUI thread have a core first. Only Linux gives each thread its own niceness."""
    if sys.platform == "linux" and lane in ("job", "chart", "read"):
        os.nice(10)


class Job(QObject):
    """A long piece of work, shown with its progress and a Cancel button."""

    ended = Signal()  # however it ended

    def __init__(self, title: str) -> None:
        super().__init__()
        self.title = title
        self.done = 0
        self.total: int | None = None
        self.cancelled = False
        self.brings_documents = False

    def cancel(self) -> None:
        self.cancelled = True

    def report(self, done: int, total: int | None) -> None:
        """The `Progress` that the work is given."""
        self.done, self.total = done, total
        if self.cancelled:
            raise CancelledError(tr("Cancelled."))


@dataclass(eq=False)
class Task:
    work: Callable[[], Any]
    then: Callable[[Any], object] | None = None
    failed: Callable[[str], object] | None = None  # without it, `Runner.failed` is emitted
    owner: QObject | None = None  # once it is destroyed, `then` and `failed` are not called
    key: Hashable = None  # one task of a key runs at a time, and only the latest waits its turn
    always: Callable[[], object] | None = None
    lane: Lane = "read"


class Runner(QObject):
    failed = Signal(str)
    jobs_changed = Signal()
    _finished = Signal(object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []
        self._pools = {
            lane: ThreadPoolExecutor(size, f"tdt-{lane}", _give_way, (lane,)) for lane, size in _THREADS.items()
        }
        self._running: set[Task] = set()
        self._waiting: dict[Hashable, Task | None] = {}  # by each key that is running
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return self._closed or not self._running

    def submit(self, task: Task) -> None:
        if self._closed:
            return
        if task.key is not None:
            if task.key in self._waiting:
                self._waiting[task.key] = task
                return
            self._waiting[task.key] = None
        self._running.add(task)
        self._pools[task.lane].submit(task.work).add_done_callback(lambda future: self._finished.emit(task, future))

    def start_job(self, title: str, work: Callable[[Progress], T], **task: Any) -> Job:
        job = Job(title)

        def end() -> None:
            self.jobs.remove(job)
            self.jobs_changed.emit()
            job.ended.emit()

        self.jobs.append(job)
        self.submit(Task(lambda: work(job.report), always=end, lane="job", **task))
        self.jobs_changed.emit()
        return job

    def stop(self) -> None:
        """Take no more work, deliver no more results, and ask the jobs to end."""
        self._closed = True
        for job in self.jobs:
            job.cancel()

    def join(self) -> None:
        """After `stop`, on any thread: wait until every write that was asked for is on disk and all else has ended."""
        for lane, pool in self._pools.items():
            pool.shutdown(cancel_futures=lane != "write")

    def _deliver(self, task: Task, future: Future) -> None:
        self._running.discard(task)
        if self._closed:
            return
        if task.key is not None and (successor := self._waiting.pop(task.key)):
            self.submit(successor)
        if task.always:
            task.always()
        error = future.exception()
        wanted = task.owner is None or isValid(task.owner)
        if error is None:
            if task.then and wanted:
                task.then(future.result())
        elif isinstance(error, NotFoundError) and task.key is not None and task.failed is None:
            pass  # what it read has just been deleted, and that change will cause another refresh
        elif not isinstance(error, CancelledError):
            if task.failed and wanted:
                task.failed(sentence(error))
            elif wanted or task.lane in ("write", "job"):
                self.failed.emit(sentence(error))
