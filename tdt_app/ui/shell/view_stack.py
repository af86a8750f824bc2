"""An open project's part of the window: the rail of views, and the view that is chosen."""

from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QSplitter, QStackedWidget, QToolButton, QWidget

from tdt_app.ui import preferences
from tdt_app.ui.kit import Session, View, set_icon
from tdt_app.ui.kit.widgets import column, frame, row
from tdt_app.ui.views import view_table

if TYPE_CHECKING:
    from tdt_app.ui.monitor.view import MonitorView


class ViewStack(QWidget):
    switched = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.views: dict[str, View] = {}
        self.buttons: dict[str, QToolButton] = {}
        self._entries = {entry.name: entry for entry in view_table()}
        self._stack = QStackedWidget()
        group = QButtonGroup(self)
        for entry in self._entries.values():
            self.buttons[entry.name] = tab = rail_button(entry.title, entry.icon)
            tab.setCheckable(True)
            tab.clicked.connect(lambda _=False, name=entry.name: self.show_view(name))
            group.addButton(tab)
        self.rail = column(*self.buttons.values(), None, margins=(5, 8, 6, 8), spacing=1)
        rail = frame(self.rail)
        rail.setObjectName("rail")
        self.banners = column(spacing=0)
        self.setLayout(row(rail, (column(self.banners, (self._stack, 1), spacing=0), 1), spacing=0))
        self.current = ""
        session.view_wanted.connect(self.show_view)

    @property
    def monitor(self) -> "MonitorView":
        return cast("MonitorView", self.view("monitor"))

    def view(self, name: str) -> View:
        """Built when it is first asked for."""
        if name not in self.views:
            self.views[name] = view = self._entries[name].load()(self.session)
            self._stack.addWidget(view)
            for panes in view.findChildren(QSplitter):
                panes.restoreState(preferences.layout(f"{name}/{panes.objectName()}"))
        return self.views[name]

    def show_view(self, name: str, what: dict[str, object] | None = None) -> View:
        view, self.current = self.view(name), name
        self._stack.setCurrentWidget(view)
        view.setFocus()
        for each, tab in self.buttons.items():
            tab.setChecked(each == name)
            tab.setVisible(each == name or not self._entries[each].is_advanced)
            set_icon(tab, self._entries[each].icon, "accent" if each == name else "muted")
        self.switched.emit(name)
        if what:
            view.reveal(**what)
        return view

    def save_layout(self) -> None:
        for name, view in self.views.items():
            for panes in view.findChildren(QSplitter):
                preferences.save_layout(f"{name}/{panes.objectName()}", panes.saveState())


def rail_button(title: str, icon: str) -> QToolButton:
    made = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    made.setText(title)
    made.setIconSize(QSize(22, 22))
    made.setFixedSize(58, 48)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    set_icon(made, icon)
    return made
