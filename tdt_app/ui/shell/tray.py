"""The icon in the system tray, through which notifications are shown."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from tdt_app.language import tr
from tdt_app.ui.kit import icons

if TYPE_CHECKING:
    from tdt_app.ui.shell.window import Window

# Some desktops read a notification as markup, with images, and others would show its escapes.
_LOOK_ALIKES = str.maketrans("<>&", "‹›＆")


class Tray(QSystemTrayIcon):
    def __init__(self, window: Window) -> None:
        super().__init__(icons.application_icon(), window)
        self._window, self._menu = window, QMenu(window)
        self._target: tuple[str, dict[str, object]] | None = None
        self.setToolTip("TDT")
        self.setContextMenu(self._menu)
        self.activated.connect(self._activate)
        self.messageClicked.connect(self.show_news)
        self.setVisible(self.isSystemTrayAvailable())

    def fill_menu(self) -> None:
        self._menu.clear()
        self._menu.addAction(tr("Show TDT"), self._window.come_forward)
        self._menu.addAction(tr("Quit"), self._window.ask_to_quit)

    def notify(self, title: str, text: str, view: str, what: dict[str, object]) -> None:
        self._target = view, what
        if self.isVisible() and not self._window.isActiveWindow():
            self.showMessage(title, text.translate(_LOOK_ALIKES), icons.application_icon())
        else:
            self._window.status.show_news(f"{title}: {text.splitlines()[0]}")

    def _activate(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self._window.come_forward()

    def show_news(self) -> None:
        self._window.come_forward()
        if self._window.has_project and self._target:
            self._window.view_stack.show_view(*self._target)
