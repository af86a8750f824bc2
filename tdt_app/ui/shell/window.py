"""The main window: the welcome page, or one open project."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QWidget

from tdt_app.language import tr
from tdt_app.ui import preferences
from tdt_app.ui.kit import Job, Session, choose_file, confirm, icons, theme
from tdt_app.ui.kit.runner import Runner, Task
from tdt_app.ui.kit.widgets import EmptyState, column, frame
from tdt_app.ui.review import ArchiveDialog
from tdt_app.ui.shell import launcher, opening
from tdt_app.ui.shell.demo import DemoBanner
from tdt_app.ui.shell.drops import dropped
from tdt_app.ui.shell.languages import use_language
from tdt_app.ui.shell.menus import Menus
from tdt_app.ui.shell.new_project import NewProject
from tdt_app.ui.shell.opening import OpenProject
from tdt_app.ui.shell.settings import SettingsDialog
from tdt_app.ui.shell.status import ErrorBar, StatusBar
from tdt_app.ui.shell.tray import Tray
from tdt_app.ui.shell.view_stack import ViewStack, rail_button
from tdt_app.ui.shell.watcher import Watcher
from tdt_app.ui.shell.welcome import Welcome

RECENT_KEPT = 8


class Window(QMainWindow):
    """`session`, `watcher` and `view_stack` are there while it `has_project`."""

    complained = Signal(str)
    _compiling = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.runner = Runner(self)  # projects are opened and closed in order, on its "write" lane
        self.tray = Tray(self)
        self._opened: OpenProject | None = None
        self._opening: list[OpenProject] = []  # opened, but not yet handed to the window
        self._waiting: EmptyState | None = None
        self.runner.failed.connect(self.complain)
        self.tray.window_wanted.connect(self.come_forward)
        self.tray.quit_wanted.connect(self.ask_to_quit)
        self._compiling.connect(self._explain_wait)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        if not self.restoreGeometry(preferences.layout("window")):
            self.resize(self.screen().availableSize().boundedTo(QSize(1440, 900)))
        self._build()

    @property
    def has_project(self) -> bool:
        return self._opened is not None

    @property
    def is_idle(self) -> bool:
        return self.runner.idle and (not self.has_project or self.session.runner.idle)

    def warm_up(self) -> None:
        self.runner.submit(Task(lambda: opening.warm_up(self._compiling.emit), lane="write"))

    def ask_new_project(self, then: Callable[[], object] = lambda: None) -> None:
        NewProject(self, lambda path: self.open_project(path, then=then)).open()

    def ask_archive(self) -> None:
        dialog = ArchiveDialog(self, self.runner)
        dialog.started.connect(self._open_at)
        dialog.open()

    def ask_open_project(self) -> None:
        if path := choose_file(self, tr("Open a project"), f"{tr('TDT project')} (*.tdt)"):
            self.open_project(path, create=False)

    def open_project(self, path: Path, create: bool = True, then: Callable[[], object] = lambda: None) -> None:
        if self._opened and self._opened.project.path == path.resolve():
            self.status.say(tr("That project is already open."))
        else:
            self._leave(lambda: self._open(path.stem, lambda: opening.open_file(path, create), then))

    def reopen_last_project(self) -> None:
        """Unless the analyst closed it, or it has gone."""
        if preferences.REOPENS.get() and (recent := preferences.RECENT_PROJECTS.get()) and Path(recent[0]).exists():
            self.open_project(Path(recent[0]), create=False)

    def open_demo(self) -> None:
        self._leave(lambda: self._open(tr("the demo"), opening.open_demo, lambda: None))

    def close_project(self) -> None:
        def close() -> None:
            preferences.REOPENS.set(False)
            self._detach()
            self._build()

        self._leave(close)

    def show_settings(self) -> None:
        dialog = SettingsDialog(self, self.session if self.has_project else None)
        dialog.theme_chosen.connect(self.set_theme)
        dialog.language_chosen.connect(self.set_language)
        dialog.open()

    def complain(self, sentence: str) -> None:
        self.alert.complain(sentence)
        self.complained.emit(sentence)

    def set_theme(self, name: str) -> None:
        preferences.THEME.set(name)
        theme.apply(name)
        icons.recolour()
        if self.has_project:
            self.session.theme_changed.emit()

    def set_language(self, code: str) -> None:
        preferences.LANGUAGE.set(code)
        use_language(code)
        view = ""
        if self.has_project:
            view = self.view_stack.current
            self._leave_views()
        self._build()
        if view:
            self.view_stack.show_view(view)

    def ask_to_quit(self) -> None:
        self._leave(self.quit)

    def come_forward(self) -> None:
        (self.showNormal if self.isMinimized() else self.show)()
        self.raise_()
        self.activateWindow()

    def quit(self) -> None:
        self.shut_down()
        QApplication.exit()

    def shut_down(self) -> None:
        """Returns once all is on disk. The window is out of sight meanwhile."""
        if self.isVisible():
            preferences.save_layout("window", self.saveGeometry())
        self._detach()
        self.hide()
        self.tray.hide()
        self.runner.stop()
        self.runner.join()
        while self._opening:
            self._opening.pop().close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self.has_project and self.tray.isVisible() and preferences.CLOSE_TO_TRAY.get()):
            event.setAccepted(not self._jobs())
            self.ask_to_quit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dropped(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        things = dropped(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)  # told of a move, a file manager would delete the originals
        event.accept()
        if projects := [each for each in things if isinstance(each, Path) and each.suffix.lower() == ".tdt"]:
            self.open_project(projects[0], create=False)
        elif self.has_project:
            self._take(things)
        else:
            self.ask_new_project(lambda: self._take(things))

    def _take(self, things: list[Path | str]) -> None:
        from tdt_app.ui.sources import take  # the welcome page must not wait for the engine

        take(self.session, self, things)

    def _jobs(self) -> list[Job]:
        return [job for job in self.session.runner.jobs if not job.cancelled] if self.has_project else []

    def _leave(self, then: Callable[[], object]) -> None:
        """Leaving the project stops its jobs, so ask first if there are any."""
        if not (jobs := self._jobs()):
            then()
            return
        self.come_forward()
        names = "\n".join(f"•  {title}" for title in dict.fromkeys(job.title for job in jobs))
        warning = tr("Your labels, and the documents read so far, are kept. This would be left unfinished:")
        confirm(self, tr("TDT is still working"), f"{warning}\n\n{names}", tr("Stop and leave"), then)

    def _open(self, name: str, work: Callable[[], OpenProject], then: Callable[[], object]) -> None:
        """Keep the current project open until the new one has opened, since that may fail."""

        def attach(_: None) -> None:
            self._attach(self._opening.pop(0))
            then()

        def failed(sentence: str) -> None:
            if not self.has_project:
                self._build()
            self.status.say("")
            self.complain(sentence)

        said = tr("Opening {name}…", name=name)
        if self.has_project:
            self.status.say(said)
        else:
            self._build(EmptyState("timer-sand", said))
        self.runner.submit(Task(lambda: self._opening.append(work()), attach, failed, lane="write"))

    def _attach(self, opened: OpenProject) -> None:
        self._detach()
        self._opened, self.session = opened, Session(opened.project, self)
        self.watcher = Watcher(self.session)
        self.watcher.recognising.connect(lambda now: self.status.show_recognising(now))  # Each build makes a new bar.
        self.watcher.news.connect(self.tray.notify)
        self.session.complained.connect(self.complain)
        self.session.project_wanted.connect(self._open_at)
        if not opened.is_demo:
            others = [name for name in preferences.RECENT_PROJECTS.get() if name != str(opened.project.path)]
            preferences.RECENT_PROJECTS.set([str(opened.project.path), *others][:RECENT_KEPT])
            preferences.REOPENS.set(True)
        self._build()
        self.view_stack.monitor.listing.listed.connect(
            self._start_background_work, Qt.ConnectionType.SingleShotConnection
        )

    def _start_background_work(self) -> None:
        """Called once the first list is on show, so that drawing it does not compete for the GIL."""
        session, watcher = self.session, self.watcher
        session.rerouter.start()
        session.runner.submit(Task(lambda: opening.get_ready(session.project, watcher.start), lane="job"))

    def _open_at(self, path: Path, view: str, what: dict[str, object]) -> None:
        self.open_project(path, then=lambda: self.view_stack.show_view(view, what))

    def _detach(self) -> None:
        if (opened := self._opened) is None:
            return
        self._leave_views()
        session, self._opened = self.session, None
        session.runner.stop()
        session.blockSignals(True)

        def close() -> None:
            session.runner.join()
            opened.close()

        self.runner.submit(Task(close, always=session.deleteLater, lane="write"))

    def _leave_views(self) -> None:
        for dialog in self.findChildren(QDialog):
            dialog.close()
        self.view_stack.save_layout()
        self.session.closing.emit()

    def _build(self, waiting: EmptyState | None = None) -> None:
        """Make all the window's contents anew, as a change of project or language needs."""
        self._waiting, self.status, self.alert = waiting, StatusBar(), ErrorBar()
        page = waiting or (self._make_view_stack(self._opened) if self._opened else self._make_welcome())
        self.setCentralWidget(centre := frame(column((page, 1), self.alert, spacing=0)))
        self.setStatusBar(self.status)
        self.menus = self._make_menus()
        self.setMenuBar(self.menus)
        for part in (centre, self.menus):
            part.show()  # now, not at the next turn of the loop, so that no key is lost
        self.tray.fill_menu()
        self.setWindowTitle(f"{self._opened.project.path.stem} – TDT" if self._opened else "TDT")
        if self._opened:
            self.status.follow(self.session)
            self.tray.news_not_shown.connect(self.status.show_news)
            self.tray.view_wanted.connect(self.view_stack.show_view)
            self.status.news_wanted.connect(self.tray.show_news)
            self.status.undo_wanted.connect(self.menus.of_project.undoing.undo.trigger)
            self.view_stack.show_view(self._opened.view)

    def _make_view_stack(self, opened: OpenProject) -> QWidget:
        self.view_stack, settings = ViewStack(self.session), rail_button(tr("Settings"), "cog-outline")
        settings.clicked.connect(self.show_settings)
        self.view_stack.rail.addWidget(settings)
        if opened.is_demo:
            self.view_stack.banners.addWidget(DemoBanner(self.session, self.ask_new_project))
        return self.view_stack

    def _make_welcome(self) -> QWidget:
        welcome = Welcome()
        self._offer_projects(welcome)
        welcome.archive_wanted.connect(self.ask_archive)
        return welcome

    def _make_menus(self) -> Menus:
        menus = Menus(self, self.view_stack if self.has_project else None)
        self._offer_projects(menus)
        menus.settings_wanted.connect(self.show_settings)
        menus.launcher_wanted.connect(self._install_launcher)
        menus.quit_wanted.connect(self.ask_to_quit)
        if self.has_project:
            menus.of_project.close_wanted.connect(self.close_project)
            menus.of_project.theme_wanted.connect(self.set_theme)
        return menus

    def _offer_projects(self, part: Welcome | Menus) -> None:
        part.new_wanted.connect(lambda: self.ask_new_project())
        part.open_wanted.connect(self.ask_open_project)
        part.demo_wanted.connect(self.open_demo)
        part.recent_wanted.connect(lambda path: self.open_project(path, create=False))

    def _install_launcher(self) -> None:
        said = tr("TDT is now among your applications.")
        self.runner.submit(Task(launcher.install, lambda _: self.status.say(said)))

    def _explain_wait(self) -> None:
        sentence = tr("TDT is preparing itself for this computer. That happens once, and takes up to a minute.")
        (self._waiting.advice.setText if self._waiting else self.status.say)(sentence)

    def _follow_system(self) -> None:
        self.set_theme(preferences.THEME.get())
