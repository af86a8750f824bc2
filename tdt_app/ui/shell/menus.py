"""The menu bar."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from tdt_app.language import tr
from tdt_app.ui import preferences
from tdt_app.ui.kit import literal
from tdt_app.ui.kit.runner import Task
from tdt_app.ui.shell import files, help, intake, launcher
from tdt_app.ui.shell.undoing import Undoing
from tdt_app.ui.views import package, view_table

if TYPE_CHECKING:
    from tdt_app.ui.monitor.view import MonitorView
    from tdt_app.ui.shell.window import Window


class Menus(QMenuBar):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._keyed: list[QAction] = []
        file = self.addMenu(tr("&File"))
        self._add(file, tr("New project…"), window.ask_new_project, "Ctrl+N")
        self._add(file, tr("Open a project…"), window.ask_open_project, "Ctrl+O")
        recent = file.addMenu(tr("Recent projects"))
        for name in preferences.RECENT_PROJECTS.get():
            self._add(recent, literal(name), partial(window.open_project, Path(name), create=False))
        recent.setEnabled(not recent.isEmpty())
        if window.has_project:
            self._monitor = cast("MonitorView", window.workspace.views["monitor"])
            self._project_entries(file)
            self._work_menus()
        file.addSeparator()
        self._add(file, tr("Settings…"), window.show_settings, "Ctrl+,").setMenuRole(QAction.MenuRole.PreferencesRole)
        self._add(file, tr("Quit"), window.ask_to_quit, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)
        menu = self.addMenu(tr("&Help"))
        if window.has_project:
            self._add(menu, tr("Keyboard shortcuts"), self._show_shortcuts).setShortcuts(
                [QKeySequence("F1"), QKeySequence("?")]
            )
        self._add(menu, tr("Try the demo"), window.open_demo)
        self._add(menu, tr("Add TDT to my applications"), self._install_launcher)
        self._add(menu, tr("Show log"), help.show_log)
        self._add(menu, tr("About TDT"), lambda: help.show_about(window)).setMenuRole(QAction.MenuRole.AboutRole)

    def _project_entries(self, menu: QMenu) -> None:
        window, session, listing = self._window, self._window.session, self._monitor.listing
        self._add(menu, tr("Close the project"), window.close_project, "Ctrl+W")
        menu.addSeparator()
        intake.fill_menu(menu, session, window)
        menu.addSeparator()
        self._add(menu, tr("Filter an archive…"), lambda: files.FilterArchive(session, window).open())
        self._add(menu, tr("Review an archive…"), lambda: package("review").review_archive(session, window))
        self._add(
            menu,
            tr("Write a briefing…"),
            lambda: package("report").make_report(session, window),
            "Ctrl+B",
        )
        out = menu.addMenu(tr("Export"))
        self._add(
            out,
            tr("Export this list…"),
            lambda: files.export(session, window, listing.query, listing.place.title),
            "Ctrl+E",
        )
        self._add(
            out, tr("Export all documents…"), lambda: files.export(session, window, None, session.project.path.stem)
        )
        self._add(
            out,
            tr("Copy this list's original files…"),
            lambda: package("report").copy_originals(session, window, listing.query),
        )
        self._add(out, tr("Export feeds as OPML…"), lambda: package("sources").export_opml(session, window))
        menu.addSeparator()
        self._add(menu, tr("Back up…"), lambda: files.back_up(session, window))
        self._add(menu, tr("Copy for a colleague…"), lambda: files.HandOver(session, window).open())
        self._add(menu, tr("Check the project"), lambda: files.check(session, window))

    def _work_menus(self) -> None:
        session, workspace, monitor = self._window.session, self._window.workspace, self._monitor

        def in_monitor(command: Callable[[], object]) -> Callable[[], object]:
            return lambda: (workspace.show_view("monitor"), command())

        self.undoing, edit = Undoing(session, self), self.addMenu(tr("&Edit"))
        edit.addActions([self.undoing.undo, self.undoing.redo])
        self._keyed += edit.actions()
        edit.addSeparator()
        self._add(edit, tr("Search"), in_monitor(monitor.start_search), "Ctrl+F")
        self._add(edit, tr("Save this search…"), in_monitor(monitor.listing.save_search))
        view = self.addMenu(tr("&View"))
        for number, entry in enumerate(view_table(), 1):
            self._add(view, entry.title, partial(workspace.show_view, entry.name), f"Ctrl+{number}")
        view.addSeparator()
        self._add(
            view,
            tr("Switch between light and dark"),
            lambda: self._window.set_theme("light" if session.theme.name == "dark" else "dark"),
        )
        self._documents = self.addMenu(tr("&Document"))
        monitor.commands.fill(self._documents)
        self._documents.addAction(monitor.commands.all_read)
        workspace.switched.connect(self._follow_view)
        self._follow_view(workspace.current)
        self._topics = self.addMenu(tr("&Topic"))
        self._add(self._topics, tr("New topic…"), in_monitor(monitor.new_topic), "Ctrl+T")
        self._add(self._topics, tr("Check my labels for slips"), in_monitor(monitor.check_labels))
        self._one_topic = self._topics.addMenu("")
        self._topics.aboutToShow.connect(self._fill_topic_menu)

    def _follow_view(self, name: str) -> None:
        self._documents.menuAction().setEnabled(name == "monitor")

    def _fill_topic_menu(self) -> None:
        from tdt_app.ui.topics.menu import fill_topic_menu

        self._one_topic.clear()
        topic = self._monitor.topic
        self._one_topic.menuAction().setVisible(topic is not None)
        if topic:
            self._one_topic.setTitle(literal(topic.name[:60]))
            fill_topic_menu(self._one_topic, self._window.session, self._window, topic)

    def _add(self, menu: QMenu, text: str, run: Callable[[], object], key: str = "") -> QAction:
        action = menu.addAction(text)
        action.setShortcut(QKeySequence(key))
        action.triggered.connect(lambda: run())
        self._keyed.append(action)
        return action

    def _show_shortcuts(self) -> None:
        commands = self._monitor.commands
        numbers = ("1 – 9", tr("Into that topic, or out again"))
        groups = {
            tr("Correcting"): [numbers, *help.keys_of([*commands.correcting, commands.delete])],
            tr("Reading"): help.keys_of([*commands.moving, *commands.reading]),
            tr("Anywhere"): help.keys_of(self._keyed),
        }
        help.show_shortcuts(self._window, groups)

    def _install_launcher(self) -> None:
        status = self._window.status
        self._window.runner.submit(Task(launcher.install, lambda path: status.say(tr("Saved {name}.", name=path))))
