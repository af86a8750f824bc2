"""Compiling the engine's loops once per installation, in a child process: compiling holds the GIL for seconds."""

from collections.abc import Callable
from contextlib import suppress

from tdt_app.children import start_child
from tdt_app.engine.compiled import EDITION, on_first_compilation


def ensure_compiled(notify: Callable[[], None]) -> None:
    """Return at once if this installation has been compiled; else call `notify`, compile, and then return."""
    from platformdirs import user_cache_path

    marker = user_cache_path("tdt") / f"compiled-{EDITION}"
    if marker.exists():
        return
    notify()
    # Should the child fail, nothing is lost: each loop is then compiled when it is first needed.
    with suppress(OSError), start_child("tdt_app.project.exercise") as child:
        child.communicate()
        if child.returncode == 0:
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()


def compile_when_needed(notify: Callable[[], None]) -> None:
    """For a command, which may need no loop at all: once any has to be compiled, call `notify` and compile them all."""

    def compile_all() -> None:
        notify()
        ensure_compiled(lambda: None)

    on_first_compilation(compile_all)


def load_dictionary() -> None:
    """Loading the Chinese words holds the GIL for a tenth of a second: a window does it before anyone is typing."""
    import rjieba  # noqa: F401
