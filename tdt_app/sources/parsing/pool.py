"""The parent's side: jobs go out to the children, and their results come back in order."""

import os
import pickle
import subprocess
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, TypeVar

from tdt_app.children import start_child
from tdt_app.errors import CancelledError
from tdt_app.language import current_language, tr
from tdt_app.sources import formats, limits
from tdt_app.sources.records import Origin, Problem
from tdt_app.sources.scans.waiting import Pages, Recogniser, with_recognised_text

T = TypeVar("T")
_MOST_CHILDREN = 8
_JOBS_AHEAD = 4  # for each child


@dataclass(frozen=True, slots=True)
class ParseJob:
    """A task to be done in a child."""

    kind: str
    origin: Origin
    data: bytes
    task: formats.Task = formats.read
    seconds: float = 0  # that it may take beyond the usual limit


class Parsers:
    """A pool of children, each started when first needed. Threads may share it."""

    def __init__(self, children: int | None = None, recognise: Recogniser = lambda _: None) -> None:
        self._recognise = recognise
        self._size = children or min(os.cpu_count() or 1, _MOST_CHILDREN)
        self._threads = ThreadPoolExecutor(self._size, "tdt-parser")
        self._lock = threading.Lock()
        self._children: set[subprocess.Popen[bytes]] = set()
        self._idle: list[subprocess.Popen[bytes]] = []
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._children:
                child.kill()
        self._threads.shutdown()
        for child in list(self._children):
            self._bury(child)

    def resolve(self, items: Iterable[T | ParseJob]) -> Iterator[T | Any]:
        """The items in their order, with each job replaced by what it yields. Several jobs run at once."""
        waiting: deque[tuple[T | ParseJob, Future[list[Any]] | None]] = deque()
        for item in items:
            waiting.append((item, self._submit(item) if isinstance(item, ParseJob) else None))
            while waiting and (waiting[0][1] is None or len(waiting) > self._size * _JOBS_AHEAD):
                yield from self._outcome(*waiting.popleft())
        while waiting:
            yield from self._outcome(*waiting.popleft())

    def _outcome(self, item: T | ParseJob, future: Future[list[Any]] | None) -> Iterable[T | Any]:
        if future is None or not isinstance(item, ParseJob):
            return (item,)
        return with_recognised_text(future.result(), self._recognise, partial(self._run_again, item))

    def _run_again(self, job: ParseJob, recognised: Mapping[str, Pages]) -> list[Any]:
        return self._submit(replace(job, origin=replace(job.origin, recognised=recognised))).result()

    def _submit(self, job: ParseJob) -> Future[list[Any]]:
        with self._lock:
            if self._closed:
                raise CancelledError
            return self._threads.submit(self._run, job)

    def _run(self, job: ParseJob) -> list[Any]:
        child = self._borrow()
        assert child.stdin and child.stdout
        seconds = job.seconds + limits.PARSER_SECONDS + limits.PARSER_SECONDS_PER_MB * len(job.data) / limits.MB
        began = time.monotonic()
        try:
            pickle.dump((job, seconds, current_language()), child.stdin)
            child.stdin.flush()
            results: list[Any] = pickle.load(child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._bury(child)
            if self._closed:
                raise CancelledError from None
            if time.monotonic() - began >= seconds:
                message = tr("Reading it took more than {seconds} seconds, and was stopped.", seconds=round(seconds))
                return [Problem(job.origin.path, "too large", message)]
            return [Problem(job.origin.path, "damaged", tr("The file is damaged: its parser crashed."))]
        with self._lock:
            self._idle.append(child)
        return results

    def _borrow(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._closed:
                raise CancelledError
            while self._idle:
                if (child := self._idle.pop()).poll() is None:
                    return child
                self._children.discard(child)
                reap(child)
            child = start_child("tdt_app.sources.parsing.child")
            self._children.add(child)
            return child

    def _bury(self, child: "subprocess.Popen[bytes]") -> None:
        reap(child)
        with self._lock:
            self._children.discard(child)


def reap(child: "subprocess.Popen[bytes]") -> None:
    child.kill()
    with suppress(OSError), child:
        pass  # Leaving the block closes its pipes and waits for it.
