"""The About box and the log."""

from importlib.metadata import version
from pathlib import Path

from platformdirs import user_log_path
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Dialog
from tdt_app.ui.kit.widgets import label


def log_path() -> Path:
    return user_log_path("tdt") / "window.log"


def show_log() -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(log_path()))


def show_about(parent: QWidget) -> None:
    dialog = Dialog(parent, tr("About TDT"))
    privacy = tr("Nothing leaves this computer. TDT contacts only the feeds that you add, and a model hub if you ask.")
    dialog.body.addWidget(label(f"TDT {version('tdt-app')}", "title"))
    dialog.body.addWidget(label(privacy, wrap=True))
    dialog.body.addWidget(label(tr("MIT licence. Built with Qt, under the LGPL, and the Inter typeface."), "muted"))
    dialog.open()
