"""Dialogs. They are shown with `open`, never `exec`, so that there is one event loop."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QLineEdit, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit.table import Table
from tdt_app.ui.kit.widgets import ElidedLabel, button, column, label, row

_MOST_LINES = 500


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

    def event(self, event: QEvent) -> bool:
        """Qt would not make room for wrapped text that comes after the dialog has opened."""
        if event.type() == QEvent.Type.LayoutRequest and self.isVisible():
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        return super().event(event)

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


def confirm(parent: QWidget, title: str, text: str, ok: str, then: Callable[[], object]) -> None:
    dialog = Dialog(parent, title, ok)
    dialog.body.addWidget(label(text, wrap=True))
    dialog.accepted.connect(then)
    dialog.open()


def ask_text(parent: QWidget, title: str, prompt: str, text: str, then: Callable[[str], object]) -> None:
    dialog = Dialog(parent, title, tr("OK"), width=640 if len(text) > 20 else 460)
    field = QLineEdit(text)
    field.selectAll()
    field.textChanged.connect(lambda typed: dialog.ok.setEnabled(bool(typed.strip())))
    dialog.ok.setEnabled(bool(text.strip()))
    dialog.body.addLayout(form((prompt, field)))
    dialog.accepted.connect(lambda: then(field.text().strip()))
    field.setFocus()
    dialog.open()


def show_lines(parent: QWidget, title: str, summary: str, lines: Sequence[str]) -> None:
    dialog, table = Dialog(parent, title, width=700), Table(title)
    table.set_rows([[line] for line in lines[:_MOST_LINES]])
    dialog.body.addWidget(label(summary, wrap=True))
    dialog.body.addWidget(table)
    dialog.open()
