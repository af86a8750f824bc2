"""Undo and Redo, which name the step that they would take."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence

from tdt_app.language import tr
from tdt_app.ui.kit import Change, Session, formats
from tdt_app.ui.kit.widgets import literal


class Undoing(QObject):
    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.undo, self.redo = QAction(tr("Undo"), self), QAction(tr("Redo"), self)
        self.undo.setShortcuts(QKeySequence.StandardKey.Undo)
        self.redo.setShortcuts(QKeySequence.StandardKey.Redo)
        if (everywhere := QKeySequence("Ctrl+Shift+Z")) not in self.redo.shortcuts():
            self.redo.setShortcuts([everywhere, *self.redo.shortcuts()])
        # Both stay enabled: Ctrl+Z may be pressed before the window learns that there is a step to undo.
        self.undo.triggered.connect(lambda: self._take(session.project.history.undo, _undone))
        self.redo.triggered.connect(lambda: self._take(session.project.history.redo, _redone))
        for action in (self.undo, self.redo):
            action.setData(action.text())
        session.changed.connect(self._read_names)
        self._read_names(Change.UNDOABLE)

    def _take(self, step: Callable[[], str | None], words: Callable[[str | None], str]) -> None:
        self._session.write(step, Change.UNDOABLE, lambda name: self._session.say(words(name)))

    def _read_names(self, change: Change) -> None:
        if change & Change.UNDOABLE:
            self._session.read(
                self, self._session.project.history.next_steps, self._show_names, key="names", lane="write"
            )

    def _show_names(self, names: tuple[str | None, str | None]) -> None:
        undo, redo = (name and literal(formats.shortened(name, 80)) for name in names)
        self.undo.setText(tr("Undo: {step}", step=undo) if undo else tr("Undo"))
        self.redo.setText(tr("Redo: {step}", step=redo) if redo else tr("Redo"))


def _undone(name: str | None) -> str:
    return tr("Undone: {step}.", step=name) if name else tr("There is nothing to undo.")


def _redone(name: str | None) -> str:
    return tr("Redone: {step}.", step=name) if name else tr("There is nothing to redo.")
