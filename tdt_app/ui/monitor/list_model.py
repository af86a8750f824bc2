"""The rows of a list, however many, with only the pages in sight loaded."""

from collections.abc import Callable, Iterable
from itertools import count
from math import inf
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from tdt_app.project import Row
from tdt_app.ui.kit import Session

Index = QModelIndex | QPersistentModelIndex
MOST_KEPT = 2000
_SPOKEN = Qt.ItemDataRole.AccessibleTextRole


class ListModel(QAbstractListModel):
    loaded = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.keys: list[int] = []  # documents' rows in the project, in the order shown
        self.rows: dict[int, Row] = {}
        self.newest = -1  # the project's last row when the keys were read
        self.clock = count()
        self._read_at: dict[int, int] = {}
        self._expired_at = -1
        self._edited_at: dict[int, float] = {}  # infinity while the write is on its way
        self._last_edit: dict[int, int] = {}

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.keys)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == _SPOKEN and (row := self.at(index.row())):
            return ", ".join([row.headline, *row.topics])
        return None

    def at(self, position: int) -> Row | None:
        return self.rows.get(self.keys[position]) if 0 <= position < len(self.keys) else None

    def set_keys(self, keys: list[int]) -> None:
        self.beginResetModel()
        self.keys = keys
        self.endResetModel()

    def expire(self) -> None:
        """Mark the loaded rows as stale. They stay on show until they have been read again."""
        self._expired_at = next(self.clock)

    def load(self, keys: list[int]) -> None:
        if wanted := [key for key in keys if self._read_at.get(key, -2) < self._expired_at]:
            asked, library = next(self.clock), self.session.project.library
            self.session.read(
                self, lambda: library.rows(wanted), lambda rows: self.keep(rows, asked), key="page", lane="quick"
            )

    def keep(self, rows: list[Row], asked: int) -> None:
        """`asked` is the clock before the rows were read: what the analyst has changed since is not overwritten."""
        if len(self.rows) > MOST_KEPT:
            for key in sorted(self._read_at, key=self._read_at.__getitem__)[: MOST_KEPT // 2]:
                del self.rows[key], self._read_at[key]
        for row in rows:
            if row.row not in self.rows or asked > max(self._edited_at.get(row.row, -1), self._read_at[row.row]):
                self.rows[row.row], self._read_at[row.row] = row, asked
        self.loaded.emit()

    def edit(self, keys: Iterable[int], change: Callable[[Row], object]) -> Callable[[], None]:
        """Show a change before it is on disk. Call what is returned once the write has ended, well or badly."""
        edited, edit = self.rows.keys() & keys, next(self.clock)
        for key in edited:
            change(self.rows[key])
            self._edited_at[key], self._last_edit[key] = inf, edit
        self.loaded.emit()

        def release() -> None:
            for key in edited:
                if self._last_edit[key] == edit:
                    self._edited_at[key] = next(self.clock)
            self.expire()

        return release
