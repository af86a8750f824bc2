"""Saving the engine's fitted parts in the project's caches, and getting them back."""

from collections.abc import Callable
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from tdt_app.store import Database, assignments, caches

# Raise it whenever terms or any saved state change their meaning: older caches are then rebuilt.
ENGINE_VERSION = 2
_VERSION_KEY = "engine_version"


class Stateful(Protocol):
    def state(self) -> dict[str, NDArray]: ...

    def restore(self, state: dict[str, NDArray]) -> None: ...


Part = TypeVar("Part", bound=Stateful)


def save(db: Database, name: str, part: Stateful) -> None:
    caches.save(db, name, part.state() | {_VERSION_KEY: np.array(ENGINE_VERSION)})


def load(db: Database, name: str, make: Callable[[], Part]) -> Part:
    """The part as it was saved, or a new one where nothing usable was."""
    part, state = make(), caches.load(db, name)
    if state is not None and state.pop(_VERSION_KEY, None) == ENGINE_VERSION:
        try:
            part.restore(state)
        except (KeyError, ValueError, IndexError):
            return make()
    return part


def discard_all(db: Database) -> None:
    """Drop every fitted part from the file, and mark the decisions that they made as stale."""
    caches.discard(db)
    assignments.set_routed(db, None, 0)
