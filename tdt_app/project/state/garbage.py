"""Keeping Python's search for garbage out of work in bulk."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    """For a bounded job that makes objects by the thousand, none of them in a cycle.

    Otherwise they set off searches of the whole program's memory, which can take as long as the job itself.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
