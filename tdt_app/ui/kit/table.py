"""A table of text for up to a few thousand rows, which keeps its selection and scroll position when refilled."""

from collections.abc import Hashable, Sequence
from typing import Any

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from tdt_app.ui.kit.widgets import tooltip

_KEY = Qt.ItemDataRole.UserRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Table(QTreeWidget):
    chosen = Signal(object)  # the key of the row that the analyst moved to
    opened = Signal(object)  # on a double click or Enter

    def __init__(
        self, name: str, columns: Sequence[str] | int = 1, *, numeric: Sequence[int] = (), stretch: int = 0
    ) -> None:
        """`columns` are the headings; or how many there are, for a table with no header."""
        super().__init__()
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self._numeric, self._stretch = numeric, stretch
        self._keys: list[Hashable] = []
        self.setAccessibleName(name)
        self.ensurePolished()  # or rows added before it is shown are measured without their padding
        self.setHeaderLabels([""] * columns if isinstance(columns, int) else list(columns))
        self.setHeaderHidden(isinstance(columns, int))
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(stretch, QHeaderView.ResizeMode.Stretch)
        self.header().setResizeContentsPrecision(50)
        for index in numeric:
            self.headerItem().setTextAlignment(index, _RIGHT)
        self.currentItemChanged.connect(lambda item: self.chosen.emit(self.key_of(item)) if item else None)
        self.itemActivated.connect(lambda item: self.opened.emit(self.key_of(item)))

    def set_rows(self, rows: Sequence[Sequence[str]], keys: Sequence[Hashable] | None = None) -> list[QTreeWidgetItem]:
        """Keys default to the row numbers. The items are returned for icons and colours."""
        current, selected, scrolled = self.current_key(), set(self.selected_keys()), self.verticalScrollBar().value()
        self._keys = list(range(len(rows)) if keys is None else keys)
        items = [QTreeWidgetItem(list(cells)) for cells in rows]
        for position, item in enumerate(items):
            item.setData(0, _KEY, position)
            item.setToolTip(self._stretch, tooltip(item.text(self._stretch)))
            for index in self._numeric:
                item.setTextAlignment(index, _RIGHT)
        with QSignalBlocker(self):
            self.clear()
            self.addTopLevelItems(items)
            self.choose(current)
            for key, item in zip(self._keys, items, strict=True):
                if key in selected:
                    item.setSelected(True)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        return items

    def key_of(self, item: QTreeWidgetItem) -> Any:
        return self._keys[item.data(0, _KEY)]

    def current_key(self) -> Any:
        return self.key_of(item) if (item := self.currentItem()) else None

    def selected_keys(self) -> list[Any]:
        return [self.key_of(item) for item in self.selectedItems()]

    def choose(self, key: Hashable) -> None:
        if key in self._keys and (item := self.topLevelItem(self._keys.index(key))):
            # Left to itself, Qt would add to the selection while Ctrl or Shift is held.
            flags = QItemSelectionModel.SelectionFlag
            self.setCurrentItem(item, 0, flags.ClearAndSelect | flags.Rows)
