"""The reader, under a bar of what can be done to the open document."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QMenu, QWidget

from tdt_app.language import tr
from tdt_app.project import Row
from tdt_app.ui.kit import menu_icon_button, set_icon
from tdt_app.ui.kit.widgets import bar, button, column, icon_button, row, tooltip
from tdt_app.ui.monitor.commands import MonitorCommands
from tdt_app.ui.reader import Reader


class ReadingPane(QWidget):
    def __init__(self, reader: Reader, commands: MonitorCommands) -> None:
        super().__init__()
        self.accept = button(commands.accept.text(), commands.accept.trigger)
        self.reject = button(commands.reject.text(), commands.reject.trigger)
        set_icon(self.accept, "check", "good")
        set_icon(self.reject, "close", "bad")
        topic = button(tr("Topic…"), commands.add_to.trigger, icon="tag-outline")
        self.star = icon_button("star-outline", commands.star.text(), commands.star.trigger)
        original = icon_button("open-in-new", commands.original.text(), commands.original.trigger)
        self.menu = QMenu(self)
        commands.fill(self.menu)
        more = menu_icon_button("dots-horizontal", tr("More"), self.menu)
        for made, action in ((topic, commands.add_to), (self.star, commands.star), (original, commands.original)):
            _hint(made, action, action.text())
        self._commands, self._shown = commands, tuple[object, ...]()
        tools = row(self.star, original, more, spacing=0)
        self.bar = bar(self.accept, self.reject, topic, None, tools)
        for each in self.bar.findChildren(QAbstractButton):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keyboard focus in the list
        self.setLayout(column(self.bar, (reader, 1), spacing=0))

    def offer(self, current: Row | None, topics: list[str]) -> None:
        """Enable the buttons for this document. `topics` are those that Accept and Reject would judge."""
        starred = bool(current and current.starred)
        if (state := (current is None, starred, topics)) == self._shown:
            return
        self._shown, names = state, "”, “".join(topics)
        self.bar.setEnabled(current is not None)
        set_icon(self.star, *(("star", "warning") if starred else ("star-outline", "muted")))
        _hint(self.accept, self._commands.accept, tr("It belongs in “{topic}”", topic=names) if topics else "")
        _hint(self.reject, self._commands.reject, tr("It does not belong in “{topic}”", topic=names) if topics else "")
        for answer in (self.accept, self.reject):
            answer.setEnabled(bool(topics))


def _hint(made: QAbstractButton, action: QAction, text: str) -> None:
    made.setToolTip(tooltip(text and f"{text}  ({action.shortcut().toString()})"))
