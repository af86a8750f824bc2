"""The menus of an open project."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from tdt_app.language import tr
from tdt_app.ui import report, review, sources
from tdt_app.ui.kit import Session, command, formats
from tdt_app.ui.kit.widgets import literal
from tdt_app.ui.shell import upkeep
from tdt_app.ui.shell.shortcuts import show_shortcuts
from tdt_app.ui.shell.undoing import Undoing
from tdt_app.ui.shell.view_stack import ViewStack
from tdt_app.ui.team.merging import merge_copy
from tdt_app.ui.team.sharing import share_out
from tdt_app.ui.topics.menu import fill_topic_menu
from tdt_app.ui.views import view_table


class ProjectMenus(QObject):
    close_wanted = Signal()
    theme_wanted = Signal(str)

    def __init__(self, bar: QMenuBar, file: QMenu, help_: QMenu, views: ViewStack) -> None:
        super().__init__(bar)
        self._session, self._monitor, self._dialog_parent = views.session, views.monitor, bar.window()
        self.undoing = Undoing(self._session, self)
        titles = tr("&Edit"), tr("&View"), tr("&Document"), tr("&Topic")
        edit, view, self._documents, topics = menus = [QMenu(title, bar) for title in titles]
        for menu in menus:
            bar.insertMenu(help_.menuAction(), menu)
        self._fill_file(file)
        self._fill_edit(edit)
        self._fill_view(view)
        self._monitor.commands.fill(self._documents)
        self._documents.addAction(self._monitor.commands.all_read)
        command(topics, tr("New topic…"), self._in_monitor(self._monitor.new_topic), "Ctrl+T")
        command(topics, tr("Check my labels for slips"), self._in_monitor(self._monitor.check_labels))
        self._listed_topic = topics.addMenu("")
        topics.aboutToShow.connect(self._fill_listed_topic)
        keys = command(help_, tr("Keyboard shortcuts"), lambda: show_shortcuts(views, bar))
        keys.setShortcuts([QKeySequence("F1"), QKeySequence("?")])
        views.switched.connect(self._follow_view)

    def _fill_file(self, menu: QMenu) -> None:
        window, session = self._dialog_parent, self._session

        def add(to: QMenu, text: str, run: Callable[[Session, QWidget], object], key: str = "") -> None:
            command(to, text, partial(run, session, window), key)

        command(menu, tr("Close the project"), self.close_wanted.emit, "Ctrl+W")
        menu.addSeparator()
        sources.fill_menu(menu, session, window)
        menu.addSeparator()
        add(menu, tr("Filter an archive…"), report.filter_archive)
        add(menu, tr("Review an archive…"), review.review_archive)
        add(menu, tr("Write a briefing…"), report.write_briefing, "Ctrl+B")
        out = menu.addMenu(tr("Export"))
        add(out, tr("Export this list…"), self._export_list, "Ctrl+E")
        add(out, tr("Export all documents…"), partial(report.export, only=None, name=session.project.path.stem))
        add(out, tr("Copy this list's original files…"), self._copy_list)
        add(out, tr("Export feeds as OPML…"), sources.export_opml)
        menu.addSeparator()
        add(menu, tr("Back up…"), upkeep.back_up)
        add(menu, tr("Copy for a colleague…"), upkeep.hand_over)
        add(menu, tr("Share out the work…"), share_out)
        add(menu, tr("Merge a colleague's copy…"), merge_copy)
        add(menu, tr("Check the project"), upkeep.check)
        forget = command(menu, tr("Forget the borrowed examples…"), partial(upkeep.forget_examples, session, window))
        forget.setVisible(False)
        session.read(menu, lambda: session.project.library.has_borrowed_examples, forget.setVisible)

    def _fill_edit(self, menu: QMenu) -> None:
        menu.addActions([self.undoing.undo, self.undoing.redo])
        menu.addSeparator()
        command(menu, tr("Search"), self._in_monitor(self._monitor.start_search), "Ctrl+F")
        command(menu, tr("Save this search…"), self._in_monitor(self._monitor.listing.save_search))

    def _fill_view(self, menu: QMenu) -> None:
        for number, entry in enumerate(view_table(), 1):
            key = "" if entry.is_advanced or number > 9 else f"Ctrl+{number}"
            command(menu, entry.title, partial(self._session.show_view, entry.name), key)
        menu.addSeparator()
        command(menu, tr("Switch between light and dark"), self._switch_theme)

    def _fill_listed_topic(self) -> None:
        menu, topic = self._listed_topic, self._monitor.topic
        menu.clear()
        menu.menuAction().setVisible(topic is not None)
        if topic:
            menu.setTitle(literal(formats.shortened(topic.name, 60)))
            fill_topic_menu(menu, self._session, self._dialog_parent, topic)

    def _export_list(self, session: Session, parent: QWidget) -> None:
        report.export(session, parent, self._monitor.listing.query, self._monitor.listing.place.title)

    def _copy_list(self, session: Session, parent: QWidget) -> None:
        report.copy_originals(session, parent, self._monitor.listing.query)

    def _in_monitor(self, run: Callable[[], object]) -> Callable[[], object]:
        def show_and_run() -> None:
            self._session.show_view("monitor")
            run()

        return show_and_run

    def _follow_view(self, name: str) -> None:
        self._documents.menuAction().setEnabled(name == "monitor")

    def _switch_theme(self) -> None:
        self.theme_wanted.emit("light" if self._session.theme.name == "dark" else "dark")
