import pytest
from news import TAUGHT, articles
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu
from ui_support import desk  # noqa: F401


class Analyst:
    """Someone at the Monitor, with a mouse."""

    def __init__(self, at):
        self.desk = at

    @property
    def monitor(self):
        return self.desk.window.view_stack.views["monitor"]

    @property
    def current(self):
        return self.monitor.documents.current

    @property
    def status(self):
        return self.desk.text(self.desk.window.status)

    def listed(self):
        return [row.id for row in self.desk.project.library.rows(self.monitor.documents.contents.keys)]

    def stored(self, id_):
        library = self.desk.project.library
        return library.rows(library.rows_of([id_]))[0]

    def entry(self, title):
        return next(entry for entry in self.monitor.sidebar.entries if entry.title == title)

    def point_of(self, title):
        sidebar = self.monitor.sidebar
        return sidebar.visualItemRect(sidebar.item(sidebar.entries.index(self.entry(title)))).center()

    def go(self, title):
        QTest.mouseClick(self.monitor.sidebar.viewport(), Qt.MouseButton.LeftButton, pos=self.point_of(title))
        self.desk.wait()

    def open(self, id_, modifier=Qt.KeyboardModifier.NoModifier):
        documents = self.monitor.documents
        index = documents.contents.index(self.listed().index(id_))
        documents.scrollTo(index)
        self.desk.wait()
        documents.setFocus()
        QTest.mouseClick(
            documents.viewport(), Qt.MouseButton.LeftButton, modifier, documents.visualRect(index).center()
        )
        self.desk.wait()

    def choose(self, text, menu=None):
        """An entry of this menu, of the one that has popped up, or of the menu bar."""
        menu = menu or QApplication.activePopupWidget()
        menus = [menu] if menu else self.desk.window.menus.findChildren(QMenu)
        action = next(action for each in menus for action in each.actions() if action.text() == text)
        if menu:
            menu.close()
        action.trigger()
        self.desk.wait()

    def on_entry(self, title, command):
        self.monitor.sidebar.customContextMenuRequested.emit(self.point_of(title))
        self.choose(command)


@pytest.fixture
def newcomer(desk):  # noqa: F811
    return Analyst(desk)


@pytest.fixture
def analyst(newcomer):
    """Twelve articles on each of four subjects, with oil and football taught from eight each."""
    newcomer.desk.project.add(articles(12))
    newcomer.desk.project.label(TAUGHT)
    newcomer.desk.sync()
    return newcomer
