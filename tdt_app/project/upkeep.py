"""Looking after the project file: copies and checks."""

import os
from pathlib import Path

from tdt_app.project.output import whole_file
from tdt_app.project.workspace import Workspace


class Upkeep:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def backup(self, path: str | os.PathLike[str]) -> None:
        """A consistent copy, also while the project is being written to."""
        with whole_file(Path(path).expanduser(), keep_safe=[self._workspace.db.path]) as scratch:
            self._workspace.db.copy_to(scratch)

    def save_caches(self) -> None:
        """Save what has been fitted, as closing does, so that a crash or another program need not redo it."""
        self._workspace.save_caches()
