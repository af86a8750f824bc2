"""The one way that loops are compiled."""

from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit
from numba.core import event

Function = TypeVar("Function", bound=Callable)


def kernel(function: Function) -> Function:
    """Compile once per installation, and run without the GIL so that the window and the other core go on."""
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))


class _FirstCompilation(event.Listener):
    def __init__(self) -> None:
        self.callback: Callable[[], None] | None = None

    def on_start(self, event: event.Event) -> None:
        notify, self.callback = self.callback, None
        if notify:
            notify()

    def on_end(self, event: event.Event) -> None:
        """The listener's interface asks for it."""


_listener = _FirstCompilation()
event.register("numba:compile", _listener)


def on_first_compilation(notify: Callable[[], None]) -> None:
    """Call this, on the compiling thread, when a loop next has to be compiled instead of loaded."""
    _listener.callback = notify
