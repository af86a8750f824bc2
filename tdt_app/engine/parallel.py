"""Spreading compiled work over the cores."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = min(os.cpu_count() or 1, 8)
_THREAD_NAME = "tdt-compute"
_pool = ThreadPoolExecutor(CORES, thread_name_prefix=_THREAD_NAME)


def parallel_map(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`work` on each item, in order. It gains only where `work` releases the GIL, as kernels and NumPy do."""
    # A worker that waited for the pool could wait for itself.
    inside_pool = threading.current_thread().name.startswith(_THREAD_NAME)
    return list((map if inside_pool or len(items) < 2 else _pool.map)(work, items))
