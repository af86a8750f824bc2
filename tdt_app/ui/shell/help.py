"""The sheet of shortcuts, the About box and the log."""

from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_log_path
from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QGridLayout, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Dialog, column, label, row


def log_path() -> Path:
    return user_log_path("tdt") / "window.log"


def show_log() -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(log_path()))


def keys_of(actions: Iterable[QAction]) -> list[tuple[str, str]]:
    native = QKeySequence.SequenceFormat.NativeText
    named = ((action.shortcut().toString(native), action.data() or action.text().rstrip("…")) for action in actions)
    return [(key, text) for key, text in named if key]


def show_shortcuts(parent: QWidget, groups: Mapping[str, list[tuple[str, str]]]) -> None:
    dialog, columns = Dialog(parent, tr("Keyboard shortcuts")), row(spacing=34)
    for title, keys in groups.items():
        grid = QGridLayout()
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(4)
        for line, (key, text) in enumerate(keys):
            grid.addLayout(row(None, label(key, "key"), spacing=0), line, 0)
            grid.addWidget(label(text), line, 1)
        grid.setColumnStretch(1, 1)
        columns.addLayout(column(label(title, "heading"), grid, None, spacing=10))
    dialog.body.addLayout(columns)
    dialog.open()


def show_about(parent: QWidget) -> None:
    dialog = Dialog(parent, tr("About TDT"))
    privacy = tr("Nothing leaves this computer. TDT contacts only the feeds that you add, and a model hub if you ask.")
    dialog.body.addWidget(label(f"TDT {version('tdt-app')}", "title"))
    dialog.body.addWidget(label(privacy, wrap=True))
    dialog.body.addWidget(label(tr("MIT licence. Built with Qt, under the LGPL, and the Inter typeface."), "muted"))
    dialog.open()
