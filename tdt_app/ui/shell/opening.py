"""Opening and closing projects. All of it runs off the GUI thread, imports included."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from tdt_app.errors import NotFoundError
from tdt_app.language import tr
from tdt_app.ui.kit.runner import LOADING
from tdt_app.ui.views import view_table

if TYPE_CHECKING:
    from tdt_app.project import Project


@dataclass(frozen=True)
class OpenProject:
    project: Project
    view: str = "today"  # the first to show
    is_demo: bool = False

    def close(self) -> None:
        # The window brings decisions up to date in its own time, so nobody need wait for that here.
        self.project.close(settle=False)
        if self.is_demo:
            shutil.rmtree(self.project.path.parent, ignore_errors=True)


def warm_up(compiling: Callable[[], None]) -> None:
    from tdt_app.project.state.warm_up import ensure_compiled, load_dictionary

    for entry in view_table()[:2]:
        entry.load()
    import_module("tdt_app.ui.shell.project_menus")
    ensure_compiled(compiling)
    load_dictionary()


def open_file(path: Path, create: bool) -> OpenProject:
    from tdt_app.project import Project

    if not create and not path.exists():
        raise NotFoundError(tr("There is no project at {path}.", path=path))
    project = Project.open(path, live=True)
    if (part := project.team.part()) and part.left:  # a copy that was shared out to be judged
        return OpenProject(project, "team")
    # An empty project needs the Monitor's first steps, and an archive has no news for Today.
    return OpenProject(project, "monitor" if project.library.last_row() < 0 or project.review.is_archive else "today")


def open_demo() -> OpenProject:
    folder = Path(tempfile.mkdtemp(prefix="tdt-demo-"))
    opened = OpenProject(open_file(folder / "Demo.tdt", create=True).project, is_demo=True)
    try:
        opened.project.demo.prepare()
    except BaseException:
        opened.close()
        raise
    return opened


def get_ready(project: Project, start_watching: Callable[[], None]) -> None:
    """Load what the first search, explanation and click on each view would otherwise wait for."""
    with LOADING:
        project.library.find("预热", limit=1)
    with LOADING:
        start_watching()
    project.routing.prepare()
    project.routing.refresh([])
    with LOADING:
        for entry in view_table():
            entry.load()
