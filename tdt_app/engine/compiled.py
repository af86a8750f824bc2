"""The one way that loops are compiled."""

import sys
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path, PurePath
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable)

_ENGINE = Path(__file__).parent
_SOURCES = [(str(path), path.stat().st_mtime) for path in sorted(_ENGINE.rglob("*.py"))]
# numba notices a change to a kernel's own file, but not to the kernels and constants that it uses from other files.
# So each state of the engine has a cache of its own.
EDITION = sha256(repr((_SOURCES, sys.version, numba.__version__)).encode()).hexdigest()[:16]


def kernel(function: Function) -> Function:
    """Compile once per installation, and run without the GIL so that the window and the other core go on."""
    return _compiled(function)


def summing_kernel(function: Function) -> Function:
    """A `kernel` that may add up in any order, and so with vector instructions."""
    return _compiled(function, fastmath={"reassoc", "contract"})


def unlimited(folder: PurePath) -> str:
    """Spelled so that Windows allows paths of more than 260 characters below it: numba's names add 130."""
    if not folder.drive or folder.drive.startswith("\\\\?"):
        return str(folder)
    return f"\\\\?\\UNC{str(folder)[1:]}" if folder.drive.startswith("\\") else f"\\\\?\\{folder}"


def _compiled(function: Function, **options: Any) -> Function:
    config: Any = numba.config
    chosen = config.CACHE_DIR
    # Read as the function is wrapped. Where this folder cannot be written, numba takes the user's cache folder.
    config.CACHE_DIR = unlimited(Path(chosen or _ENGINE / "__pycache__", f"kernels-{EDITION}").absolute())
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))
    finally:
        config.CACHE_DIR = chosen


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
