"""The icon in the system tray, through which notifications are shown."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import icons

# Some desktops read a notification as markup, with images, and others would show its escapes.
_LOOK_ALIKES = str.maketrans("<>&", "‹›＆")


class Tray(QSystemTrayIcon):
    window_wanted = Signal()
    view_wanted = Signal(str, object)  # as the session's
    quit_wanted = Signal()
    news_not_shown = Signal(str)  # there is no tray, or the analyst is looking at the window

    def __init__(self, parent: QWidget) -> None:
        super().__init__(icons.application_icon(), parent)
        self._menu = QMenu(parent)
        self._target: tuple[str, dict[str, object]] | None = None
        self.setToolTip("TDT")
        self.setContextMenu(self._menu)
        self.activated.connect(self._activate)
        self.messageClicked.connect(self.show_news)
        self.setVisible(self.isSystemTrayAvailable())

    def fill_menu(self) -> None:
        self._menu.clear()
        self._menu.addAction(tr("Show TDT")).triggered.connect(self.window_wanted)
        self._menu.addAction(tr("Quit")).triggered.connect(self.quit_wanted)

    def notify(self, title: str, text: str, view: str, what: dict[str, object]) -> None:
        self._target = view, what
        if self.isVisible() and QApplication.activeWindow() is None:
            self.showMessage(title, text.translate(_LOOK_ALIKES), icons.application_icon())
        else:
            self.news_not_shown.emit(f"{title}: {text.splitlines()[0]}")

    def _activate(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self.window_wanted.emit()

    def show_news(self) -> None:
        self.window_wanted.emit()
        if self._target:
            self.view_wanted.emit(*self._target)
