"""Whose turn it is to write."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Turns:
    """A lock that urgent threads get first, so that a label never queues behind an import's next batch."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._holder: int | None = None
        self._urgent_waiting = 0

    @property
    def is_mine(self) -> bool:
        return self._holder == threading.get_ident()

    @contextmanager
    def take(self, urgent: bool) -> Iterator[None]:
        with self._changed:
            self._urgent_waiting += urgent
            try:
                self._changed.wait_for(lambda: self._holder is None and (urgent or not self._urgent_waiting))
            finally:
                self._urgent_waiting -= urgent
            self._holder = threading.get_ident()
        try:
            yield
        finally:
            with self._changed:
                self._holder = None
                self._changed.notify_all()
