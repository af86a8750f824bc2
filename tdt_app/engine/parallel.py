"""Spreading compiled work over the cores."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Result_co = TypeVar("Result_co", covariant=True)

CORES = min(os.cpu_count() or 1, 8)
_THREAD_NAME = "tdt-compute"
_pool = ThreadPoolExecutor(CORES, thread_name_prefix=_THREAD_NAME)


class Pending(Protocol[Result_co]):
    """A future, of a thread here or of a worker in a cluster."""

    def result(self) -> Result_co: ...


def parallel_map(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`work` on each item, in order. It gains only where `work` releases the GIL, as kernels and NumPy do."""
    # A worker that waited for the pool could wait for itself.
    inside_pool = threading.current_thread().name.startswith(_THREAD_NAME)
    return list((map if inside_pool or len(items) < 2 else _pool.map)(work, items))


def start(work: Callable[[], Result]) -> Future[Result]:
    """Begin `work` on another core."""
    return _pool.submit(work)


def stream_map(
    submit: Callable[[Item], Pending[Result]], items: Iterable[Item], ahead: int = CORES
) -> Iterator[Result]:
    """The results of submitting each item, in order, with only a few under way so that memory stays flat."""
    under_way: deque[Pending[Result]] = deque()
    for item in items:
        under_way.append(submit(item))
        if len(under_way) > ahead:
            yield under_way.popleft().result()
    while under_way:
        yield under_way.popleft().result()
