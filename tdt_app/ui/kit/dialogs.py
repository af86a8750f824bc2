"""Dialogs. They are shown with `open`, never `exec`, so that there is one event loop."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QLayout, QLineEdit, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit.widgets import ElidedLabel, button, column, label, row


class Dialog(QDialog):
    """Fill `body`, and override `submit`: call `accept` when the work is done, or `show_error`."""

    def __init__(self, parent: QWidget, title: str, ok: str = "", *, width: int = 460) -> None:
        """With no `ok`, there is only a Close button."""
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.body = column(spacing=10)
        self.error = label(role="bad", wrap=True)
        self.ok = button(ok or tr("Close"), self.submit, role="primary")
        self.buttons = row(None, *([button(tr("Cancel"), self.reject)] if ok else []), self.ok)
        whole = column(ElidedLabel(title, "subtitle"), (self.body, 1), self.error, self.buttons, margins=20, spacing=14)
        whole.addStrut(width - 40)
        self.setLayout(whole)
        self.ok.setDefault(True)
        self.error.hide()

    def open(self) -> None:
        if self.focusWidget() is None:  # the buttons were made first, and Qt would start on Cancel
            takes_keys = (w for w in self.findChildren(QWidget) if w.focusPolicy() & Qt.FocusPolicy.TabFocus)
            usable = (w for w in takes_keys if w.isVisibleTo(self) and w.isEnabled() and self.buttons.indexOf(w) < 0)
            next(usable, self.ok).setFocus()
        super().open()

    def submit(self) -> None:
        self.accept()

    def show_error(self, text: str) -> None:
        self.error.setText(text)
        self.error.setVisible(bool(text))
        self.ok.setEnabled(True)


def form(*fields: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout(horizontalSpacing=14, verticalSpacing=10)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields:
        layout.addRow(label(name), field)
        if name and isinstance(field, QWidget):
            field.setAccessibleName(name)
    return layout


def confirm(parent: QWidget, title: str, text: str, ok: str, then: Callable[[], object]) -> Dialog:
    dialog = Dialog(parent, title, ok)
    dialog.body.addWidget(label(text, wrap=True))
    dialog.accepted.connect(then)
    dialog.open()
    return dialog


def ask_text(parent: QWidget, title: str, prompt: str, text: str, then: Callable[[str], object]) -> Dialog:
    dialog = Dialog(parent, title, tr("OK"))
    field = QLineEdit(text)
    field.selectAll()
    field.textChanged.connect(lambda typed: dialog.ok.setEnabled(bool(typed.strip())))
    dialog.ok.setEnabled(bool(text.strip()))
    dialog.body.addLayout(form((prompt, field)))
    dialog.accepted.connect(lambda: then(field.text().strip()))
    field.setFocus()
    dialog.open()
    return dialog


def choose_save_path(parent: QWidget, title: str, stem: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` maps suffixes to their names, the default first. The path always ends in one of them."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    name = re.sub(r'[\\/:*?"<>|\s]+', " ", stem).strip(". ")
    while True:
        chosen, picked = QFileDialog.getSaveFileName(parent, title, name, ";;".join(filters))
        if not chosen or Path(chosen).suffix.lower() in kinds:
            return Path(chosen) if chosen else None
        name = chosen + filters.get(picked, next(iter(kinds)))
        # The dialog asked about replacing the name as typed, not this one: if it is taken, ask again.
        if not Path(name).exists():
            return Path(name)


def choose_files(parent: QWidget, title: str, pattern: str = "") -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, "", pattern)[0]]


def choose_folder(parent: QWidget, title: str) -> Path | None:
    return Path(name) if (name := QFileDialog.getExistingDirectory(parent, title)) else None
