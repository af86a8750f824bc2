"""The main window."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMainWindow

from tdt_app.ui.kit import Session, column, frame, icons, theme
from tdt_app.ui.status import Alert, StatusBar
from tdt_app.ui.workspace import Workspace

if TYPE_CHECKING:
    from tdt_app.project import Project


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.status = StatusBar()
        self.alert = Alert()
        self.setStatusBar(self.status)

    def attach(self, project: "Project") -> None:
        self.session = Session(project, self)
        self.workspace = Workspace(self.session)
        self.session.said.connect(self.status.say)
        self.session.complained.connect(self.alert.complain)
        self.session.runner.jobs_changed.connect(lambda: self.status.show_jobs(self.session.runner))
        self.setCentralWidget(frame(column((self.workspace, 1), self.alert, spacing=0)))
        self.workspace.show_view("monitor")

    def set_theme(self, name: str) -> None:
        theme.apply(name)
        icons.recolour()
        self.session.theme_changed.emit()

    @property
    def is_idle(self) -> bool:
        return self.session.runner.idle

    def shut_down(self) -> None:
        self.session.close()
        self.session.project.close()
