"""Undo and redo of all that the analyst does.

The project's history holds labels, topics and stories. Stars, read marks and saved searches are not in it, so their
steps are kept here while the project is open, each at its place in that history.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tdt_app.project import Project


class _Mark(NamedTuple):
    name: str
    apply: Callable[[bool], object]  # False takes it back
    after: int  # the position of the project's history when it was made


class Steps:
    """Use it only on the writer's thread, which keeps the steps in order."""

    def __init__(self, project: "Project") -> None:
        self._history = project.history
        self._done: list[_Mark] = []
        self._undone: list[_Mark] = []

    def position(self) -> tuple[int, int]:
        """It differs after any step."""
        return self._history.position(), len(self._done)

    def take(self, name: str, apply: Callable[[bool], object]) -> None:
        """Call `apply(True)`, as a step that `apply(False)` undoes."""
        apply(True)
        self._done.append(_Mark(name, apply, self._history.position()))
        self._undone.clear()

    def names(self) -> tuple[str | None, str | None]:
        """Of what `undo` and `redo` would do."""
        (undo, redo), (done, undone) = self._history.next_steps(), self._next_marks()
        return done.name if done else undo, undone.name if undone else redo

    def undo(self) -> str | None:
        """Returns the name of the step, or None if there is none."""
        if mark := self._next_marks()[0]:
            mark.apply(False)
            self._undone.append(self._done.pop())
            return mark.name
        # A mark that was undone before this action was made is no longer next in line to be redone.
        self._undone = [mark for mark in self._undone if mark.after >= self._history.position()]
        return self._history.undo()

    def redo(self) -> str | None:
        if mark := self._next_marks()[1]:
            mark.apply(True)
            self._done.append(self._undone.pop())
            return mark.name
        return self._history.redo()

    def _next_marks(self) -> tuple[_Mark | None, _Mark | None]:
        position = self._history.position()
        done = self._done[-1] if self._done and self._done[-1].after >= position else None
        undone = self._undone[-1] if self._undone and self._undone[-1].after == position else None
        return done, undone
