"""The menu bar. An open project adds its own entries."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenuBar

from tdt_app.language import tr
from tdt_app.ui import preferences
from tdt_app.ui.kit import command
from tdt_app.ui.kit.runner import Task
from tdt_app.ui.kit.widgets import literal
from tdt_app.ui.shell import help, launcher

if TYPE_CHECKING:
    from tdt_app.ui.shell.window import Window


class Menus(QMenuBar):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.file, self.help = self.addMenu(tr("&File")), self.addMenu(tr("&Help"))
        command(self.file, tr("New project…"), window.ask_new_project, "Ctrl+N")
        command(self.file, tr("Open a project…"), window.ask_open_project, "Ctrl+O")
        recent = self.file.addMenu(tr("Recent projects"))
        for name in preferences.RECENT_PROJECTS.get():
            command(recent, literal(name), partial(window.open_project, Path(name), create=False))
        recent.setEnabled(not recent.isEmpty())
        if window.has_project:
            from tdt_app.ui.shell.project_menus import ProjectMenus  # the welcome page must not wait for the engine

            self.of_project = ProjectMenus(window, self)
        self.file.addSeparator()
        roles = QAction.MenuRole  # macOS moves these to the application's menu
        command(self.file, tr("Settings…"), window.show_settings, "Ctrl+,").setMenuRole(roles.PreferencesRole)
        command(self.file, tr("Quit"), window.ask_to_quit, "Ctrl+Q").setMenuRole(roles.QuitRole)
        command(self.help, tr("Try the demo"), window.open_demo)
        command(self.help, tr("Add TDT to my applications"), self._install_launcher)
        command(self.help, tr("Show log"), help.show_log)
        command(self.help, tr("About TDT"), partial(help.show_about, window)).setMenuRole(roles.AboutRole)

    def _install_launcher(self) -> None:
        said = tr("TDT is now among your applications.")
        self._window.runner.submit(Task(launcher.install, lambda _: self._window.status.say(said)))
