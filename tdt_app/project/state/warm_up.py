"""Compiling the engine's loops once per installation, in a child process: compiling holds the GIL for seconds."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import tdt_app
from tdt_app.engine.compiled import EDITION, on_first_compilation

_PACKAGE = Path(tdt_app.__file__).parent


def ensure_compiled(notify: Callable[[], None]) -> None:
    """Return at once if this installation has been compiled; else call `notify`, compile, and then return."""
    from platformdirs import user_cache_path

    marker = user_cache_path("tdt") / f"compiled-{EDITION}"
    if marker.exists():
        return
    notify()
    no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    command = [sys.executable, "-c", f"from {__name__} import exercise; exercise()"]
    # Should the child fail, nothing is lost: each loop is then compiled when it is first needed.
    with suppress(OSError, subprocess.CalledProcessError):
        subprocess.run(command, cwd=_PACKAGE.parent, capture_output=True, check=True, creationflags=no_console)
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


def exercise() -> None:
    """A day's work in small, on the demo's sample."""
    from tdt_app.engine.stories import segment

    with tempfile.TemporaryDirectory() as folder:
        with tdt_app.Project.open(Path(folder, "warm-up.tdt")) as project:
            project.demo.prepare()
            last = project.demo.step(project.demo.remains)[-1].id
            topic = project.topics.create("Warm-up", "bridge", [last]).name
            project.judge([(id_, topic, False) for id_ in project.review_queue(topic, 2)])
            project.routing.explain(last, topic)
            project.routing.doubts()
        with tdt_app.Project.open(project.path) as reopened:
            reopened.stories.similar(last)
            segment(reopened.library.get(last).text * 2)
