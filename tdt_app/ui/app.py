"""Start the application."""

import gc
import logging
import signal
import sys
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tdt_app.ui import preferences
from tdt_app.ui.kit import icons, theme
from tdt_app.ui.kit.runner import sentence
from tdt_app.ui.shell.help import log_path
from tdt_app.ui.shell.languages import use_language
from tdt_app.ui.shell.window import Window

# Each call from Qt into Python waits this long for the GIL while another thread computes. The default is 5 ms.
SWITCH_INTERVAL = 0.0002


def run(path: Path | None, demo: bool = False) -> int:
    """Open the window on a project, on the demo, or else where it was left. Returns the exit status."""
    window = start(path, demo)
    _keep_log()
    sys.excepthook = lambda _kind, error, _trace: window.complain(sentence(error))
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: QTimer.singleShot(0, window.quit))
    try:
        return QApplication.exec()
    finally:
        window.shut_down()


def start(path: Path | None, demo: bool = False) -> Window:
    """Show the window. The project opens once the event loop runs."""
    sys.setswitchinterval(SWITCH_INTERVAL)
    application = QApplication.instance() or QApplication(sys.argv[:1])
    QApplication.setApplicationName("TDT")
    QApplication.setDesktopFileName("tdt")
    QApplication.setWindowIcon(icons.application_icon())
    QApplication.setQuitOnLastWindowClosed(False)
    gc.disable()
    collector = QTimer(application, interval=250)
    collector.timeout.connect(_Collector())
    collector.start()
    use_language(preferences.LANGUAGE.get())
    theme.apply(preferences.THEME.get())
    window = Window()
    window.warm_up()
    if demo:
        window.open_demo()
    elif path:
        window.open_project(path)
    else:
        window.reopen_last_project()
    window.show()
    return window


class _Collector:
    """Collects cycles on the GUI thread alone: on another thread that would destroy Qt objects there.

    Going through all that imports have made would stop every thread for a tenth of a second, so that is frozen, and
    thawed only now and then, while the analyst is in another program.
    """

    FULL_EVERY, THAW_AFTER = 20, 2400  # ticks

    def __init__(self) -> None:
        self._ticks = self._modules = 0

    def __call__(self) -> None:
        self._ticks += 1
        if self._ticks > self.THAW_AFTER and QApplication.activeWindow() is None:
            self._ticks = 0
            gc.unfreeze()
            gc.collect()
            gc.freeze()
        elif self._modules != len(sys.modules):
            self._modules = len(sys.modules)
            gc.freeze()
        else:
            gc.collect(0 if self._ticks % self.FULL_EVERY else 2)


def _keep_log() -> None:
    try:
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_path(), maxBytes=1_000_000, backupCount=1, encoding="utf-8")
    except OSError:
        return  # errors then go to standard error
    handler.setFormatter(logging.Formatter("%(asctime)s %(name)s %(message)s"))
    logging.getLogger().addHandler(handler)
