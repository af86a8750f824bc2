"""Input fields for dialogs and headers. Each is named, for screen readers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import QDate, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDateEdit, QLineEdit, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import formats
from tdt_app.ui.kit.files import choose_files, choose_folder
from tdt_app.ui.kit.icons import set_icon
from tdt_app.ui.kit.widgets import ElidedLabel, button, row


class Choice(QComboBox):
    """A drop-down of values, each shown by its text."""

    def __init__(self, name: str, texts: Mapping[Any, str], value: object = None) -> None:
        super().__init__(maxVisibleItems=20)
        self.setAccessibleName(name)
        self.offer(texts, value)

    @property
    def value(self) -> Any:
        return self.currentData()

    def offer(self, texts: Mapping[Any, str], value: object) -> None:
        self.clear()
        for each, text in texts.items():
            self.addItem(text, each)
        self.pick(value)

    def pick(self, value: object) -> None:
        """Select this value; or the first, if it is not offered."""
        self.setCurrentIndex(max(self.findData(value), 0))

    def keep_narrow(self, letters: int) -> None:
        """Stop the longest entry, which may be a user's text, from setting the width."""
        self.setMinimumContentsLength(letters)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)


def check_box(text: str, is_checked: bool = False) -> QCheckBox:
    made = QCheckBox(text)
    made.setChecked(is_checked)
    return made


def day_field(name: str, from_today: int = 0) -> QDateEdit:
    made = QDateEdit(QDate.currentDate().addDays(from_today))
    made.setAccessibleName(name)
    made.setCalendarPopup(True)
    made.setDisplayFormat("yyyy-MM-dd")
    made.setKeyboardTracking(False)
    return made


def search_field(name: str) -> QLineEdit:
    made = QLineEdit(placeholderText=name, clearButtonEnabled=True)
    made.setAccessibleName(name)
    set_icon(made.addAction(made.windowIcon(), QLineEdit.ActionPosition.LeadingPosition), "magnify")
    return made


class FolderField(QWidget):
    """A folder, typed or chosen."""

    def __init__(self, name: str, text: str) -> None:
        super().__init__()
        self.line = QLineEdit(text)
        self.line.setAccessibleName(name)
        self.setLayout(row(self.line, button(tr("Choose a folder…"), self._browse)))

    def text(self) -> str:
        return self.line.text().strip()

    def setText(self, text: str) -> None:
        self.line.setText(text)

    def _browse(self) -> None:
        if folder := choose_folder(self, self.line.accessibleName()):
            self.setText(str(folder))


class PathsField(QWidget):
    """A folder, or some files."""

    changed = Signal()

    def __init__(self, title: str) -> None:
        super().__init__()
        self.paths: list[Path] = []
        self._title, self._names = title, ElidedLabel(tr("Nothing chosen"))
        folder = button(tr("Choose a folder…"), self._choose_folder, icon="folder-outline")
        files = button(tr("Choose files…"), lambda: self._keep(choose_files(self, title)), icon="file-multiple-outline")
        self.setLayout(row(folder, files, (self._names, 1)))

    def _choose_folder(self) -> None:
        if folder := choose_folder(self, self._title):
            self._keep([folder])

    def _keep(self, paths: list[Path]) -> None:
        if paths:
            self.paths = paths
            self._names.setText(formats.some([path.name for path in paths]))
            self.changed.emit()
