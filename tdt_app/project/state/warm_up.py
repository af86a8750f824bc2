"""Compiling the engine's loops once per installation, in a child process: compiling holds the GIL for seconds."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

import tdt_app
from tdt_app.engine.compiled import EDITION

_PACKAGE = Path(tdt_app.__file__).parent


def ensure_compiled(notify: Callable[[], None]) -> None:
    """Return at once if this installation has been compiled; else call `notify`, compile, and then return."""
    marker = user_cache_path("tdt") / f"compiled-{EDITION}"
    if marker.exists():
        return
    notify()
    no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    command = [sys.executable, "-m", __name__]
    # Should the child fail, nothing is lost: each loop is then compiled when it is first needed.
    with suppress(OSError, subprocess.CalledProcessError):
        subprocess.run(command, cwd=_PACKAGE.parent, capture_output=True, check=True, creationflags=no_console)
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()


def load_dictionary() -> None:
    """Loading the Chinese words holds the GIL for a tenth of a second: a window does it before anyone is typing."""
    import rjieba  # noqa: F401


def exercise() -> None:
    """A day's work in small, on the demo's sample."""
    from tdt_app.engine.stories import segment

    with tempfile.TemporaryDirectory() as folder, tdt_app.Project.open(Path(folder, "warm-up.tdt")) as project:
        project.demo.prepare()
        last = project.demo.step(project.demo.remains)[-1].id
        topic = project.topics.create("Warm-up", "bridge", [last]).name
        project.judge([(id_, topic, False) for id_ in project.review_queue(topic, 2)])
        project.routing.explain(last, topic)
        project.routing.doubts()
        project.stories.similar(last)
        segment(project.library.get(last).text * 2)


if __name__ == "__main__":
    exercise()
