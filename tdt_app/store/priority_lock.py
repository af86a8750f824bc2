"""The lock that orders a project's writers."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_PATIENCE = 0.1  # seconds


class PriorityLock:
    """A lock that urgent threads get first, so that a label does not queue behind an import's next batch.

    They go ahead only of those that have come within `_PATIENCE`, or constant labelling would starve the import.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._holder: int | None = None
        self._waiting: list[tuple[float, int]] = []  # when each thread is due

    @property
    def is_mine(self) -> bool:
        return self._holder == threading.get_ident()

    @contextmanager
    def take(self, urgent: bool) -> Iterator[None]:
        ticket = time.monotonic() + (0 if urgent else _PATIENCE), threading.get_ident()
        with self._changed:
            self._waiting.append(ticket)
            try:
                self._changed.wait_for(lambda: self._holder is None and ticket == min(self._waiting))
                self._holder = ticket[1]
            finally:
                self._waiting.remove(ticket)
                self._changed.notify_all()  # if it was interrupted, the next is now first
        try:
            yield
        finally:
            with self._changed:
                self._holder = None
                self._changed.notify_all()
