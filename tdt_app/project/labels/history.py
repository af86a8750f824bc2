"""The log of the analyst's actions, with undo and redo. It outlives the closing of the project."""

import threading

from tdt_app.project.state.workspace import Workspace
from tdt_app.store import journal
from tdt_app.store.journal import Action


class History:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = threading.Lock()
        self._done: list[Action] = []
        self._undone: list[Action] = []
        self._seen = 0

    def log(self) -> list[Action]:
        """Every action, undo and redo, oldest first, with its author and time."""
        return journal.actions(self._workspace.db)

    def next_steps(self) -> tuple[str | None, str | None]:
        """The names of what `undo` and `redo` would do."""
        undo, redo = self._next_actions()
        return undo.name if undo else None, redo.name if redo else None

    def position(self) -> int:
        """The id of the action that `undo` would take back, or 0. Later actions have higher ones."""
        undo, _ = self._next_actions()
        return undo.id if undo else 0

    def undo(self, only: int | None = None) -> str | None:
        """Take back the last action, and return its name; None if there is none, or if its id is not `only`."""
        return self._step("undo", only)

    def redo(self) -> str | None:
        """Do again what was last undone, and return its name; None if there is none."""
        return self._step("redo")

    def _step(self, kind: str, only: int | None = None) -> str | None:
        with self._workspace.db.write(durable=True):
            action = self._next_actions()[kind == "redo"]
            if action is None or only not in (None, action.id):
                return None
            with self._workspace.edit(action.name, kind, action.id) as edit:
                edit.replay(action.id, backwards=kind == "undo")
        return action.name

    def _next_actions(self) -> tuple[Action | None, Action | None]:
        with self._lock:
            for action in journal.actions(self._workspace.db, after=self._seen):
                if action.kind == "do":
                    self._done.append(action)
                    self._undone.clear()
                elif action.kind == "undo":
                    self._undone.append(self._done.pop())
                elif action.kind == "redo":
                    self._done.append(self._undone.pop())
                self._seen = action.id
            return self._done[-1] if self._done else None, self._undone[-1] if self._undone else None
