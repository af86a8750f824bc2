"""Beside the stories: missed alerts, rising names and quiet sources."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Table, formats, icon
from tdt_app.ui.kit.widgets import column, label, row

if TYPE_CHECKING:
    from tdt_app.project.today import Alert, QuietSource

MOST_ROWS = 7  # in sight; more can be scrolled to


class SideCard(QFrame):
    """A short list, with a sentence in its place when it is empty."""

    opened = Signal(object)

    def __init__(self, title: str, nothing: str, *tools: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.things: list[object] = []
        self.table, self._nothing = Table(title, 2, numeric=[1]), label("…", "muted", wrap=True)
        self._said, self._tools = nothing, tools
        self.table.setCursor(Qt.CursorShape.PointingHandCursor)
        self.table.opened.connect(self._open)
        self.table.itemClicked.connect(lambda item: self._open(self.table.key_of(item)))
        self._nothing.setContentsMargins(8, 0, 8, 4)
        heading = row(label(title, "heading"), None, *tools, margins=(8, 0, 4, 0))
        self.setLayout(column(heading, self.table, self._nothing, margins=(4, 9, 4, 6), spacing=4))
        for part in (self.table, *tools):
            part.hide()

    def show_things(self, things: Sequence[object], lines: Sequence[tuple[str, str, str, str]]) -> None:
        """Each line is an icon, its colour, a text and a figure."""
        self.things = list(things)
        for item, (glyph, ink, *_) in zip(self.table.set_rows([line[2:] for line in lines]), lines, strict=True):
            item.setIcon(0, icon(glyph, ink))
        self.table.setFixedHeight(min(len(lines), MOST_ROWS) * max(self.table.sizeHintForRow(0), 0) + 2)
        for part in (self.table, *self._tools):
            part.setVisible(bool(lines))
        self._nothing.setText(self._said)
        self._nothing.setVisible(not lines)

    def _open(self, place: int) -> None:
        self.opened.emit(self.things[place])


def alert_words(alert: "Alert") -> tuple[str, str]:
    """A title and a line, for this list and for a notification."""
    documents = formats.documents(alert.documents)
    if alert.kind == "story":
        return tr("Breaking story"), alert.title
    if alert.kind == "burst":
        return tr("A topic is surging"), tr("{topic}: {documents} in a day", topic=alert.title, documents=documents)
    return tr("New in your topics"), f"{alert.title}: {documents}"


def alert_target(alert: "Alert") -> tuple[str, dict[str, object]]:
    """The view that shows it, and what that is to reveal."""
    return ("monitor", {"topic": alert.title}) if alert.story is None else ("stories", {"story": alert.story})


def alert_line(alert: "Alert") -> tuple[str, str, str, str]:
    glyph = {"story": "flash", "burst": "trending-up", "arrivals": "bell-outline"}[alert.kind]
    return glyph, "warning", alert_words(alert)[1], formats.short_date(alert.time)


def quiet_line(source: "QuietSource") -> tuple[str, str, str, str]:
    if source.is_failing:
        return "alert", "bad", source.name, tr("Failing")
    return "sleep", "muted", source.name, formats.duration(source.silence)
