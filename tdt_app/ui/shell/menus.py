"""The menu bar. An open project adds its own entries."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenuBar, QWidget

from tdt_app.language import tr
from tdt_app.ui import preferences
from tdt_app.ui.kit import command
from tdt_app.ui.kit.widgets import literal
from tdt_app.ui.shell import help, launcher
from tdt_app.ui.shell.view_stack import ViewStack


class Menus(QMenuBar):
    new_wanted = Signal()
    open_wanted = Signal()
    recent_wanted = Signal(object)  # a Path
    demo_wanted = Signal()
    settings_wanted = Signal()
    launcher_wanted = Signal()
    quit_wanted = Signal()

    def __init__(self, parent: QWidget, views: ViewStack | None) -> None:
        super().__init__(parent)
        self.file, self.help = self.addMenu(tr("&File")), self.addMenu(tr("&Help"))
        command(self.file, tr("New project…"), self.new_wanted.emit, "Ctrl+N")
        command(self.file, tr("Open a project…"), self.open_wanted.emit, "Ctrl+O")
        recent = self.file.addMenu(tr("Recent projects"))
        for name in preferences.RECENT_PROJECTS.get():
            command(recent, literal(name), partial(self.recent_wanted.emit, Path(name)))
        recent.setEnabled(not recent.isEmpty())
        if views:
            from tdt_app.ui.shell.project_menus import ProjectMenus  # the welcome page must not wait for the engine

            self.of_project = ProjectMenus(self, self.file, self.help, views)
        self.file.addSeparator()
        roles = QAction.MenuRole  # macOS moves these to the application's menu
        command(self.file, tr("Settings…"), self.settings_wanted.emit, "Ctrl+,").setMenuRole(roles.PreferencesRole)
        command(self.file, tr("Quit"), self.quit_wanted.emit, "Ctrl+Q").setMenuRole(roles.QuitRole)
        command(self.help, tr("Try the demo"), self.demo_wanted.emit)
        command(self.help, tr("Add TDT to my applications"), self.launcher_wanted.emit).setVisible(launcher.IS_NEEDED)
        command(self.help, tr("Show log"), help.show_log)
        command(self.help, tr("About TDT"), partial(help.show_about, parent)).setMenuRole(roles.AboutRole)
