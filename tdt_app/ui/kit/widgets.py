"""Small widgets and layouts. They show text as text, whatever markup it holds. Roles are styled in style.qss."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from tdt_app.ui.kit.icons import set_icon

Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # a pair gives a stretch factor; None is a spring
Margins = int | tuple[int, int, int, int]
Box = TypeVar("Box", bound=QBoxLayout)


def tooltip(text: str) -> str:
    """Qt reads tooltips as markup, so a user's text goes through this."""
    return f"<span style='white-space:pre-wrap'>{html.escape(text)}</span>" if text else ""


def literal(text: str) -> str:
    """A user's text for a button, tab or menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Roles: title, subtitle, heading, figure, muted, caption, key, good, warning, bad."""
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    made.setProperty("role", role)
    return made


class ElidedLabel(QLabel):
    """One line that is cut short rather than widen the window."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)
        self.setMinimumWidth(20)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


def picture(icon: str, size: int, colour: str = "muted") -> QLabel:
    made = QLabel()
    made.setFixedSize(size, size)
    set_icon(made, icon, colour)
    return made


def button(text: str, on_click: Callable[[], object], *, icon: str = "", role: str = "") -> QPushButton:
    """Roles: primary, link."""
    made = QPushButton(literal(text), autoDefault=False)
    made.setProperty("role", role)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(lambda: on_click())
    if icon:
        set_icon(made, icon, {"primary": "on_accent", "link": "accent"}.get(role, "muted"))
    return made


def icon_button(icon: str, name: str, on_click: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIconSize(QSize(18, 18))
    made.setAccessibleName(name)
    made.setToolTip(tooltip(name))
    made.clicked.connect(lambda: on_click())
    set_icon(made, icon)
    return made


def row(*items: Item, margins: Margins = 0, spacing: int = 8) -> QHBoxLayout:
    return _fill(QHBoxLayout(), items, margins, spacing)


def column(*items: Item, margins: Margins = 0, spacing: int = 8) -> QVBoxLayout:
    return _fill(QVBoxLayout(), items, margins, spacing)


def frame(layout: QLayout, role: str = "") -> QFrame:
    """Roles: card, surface, header, footer, banner, note, alert."""
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def card(title: str, *items: Item) -> QFrame:
    return frame(column(*([label(title, "heading")] if title else []), *items, margins=14), "card")


def bar(*items: Item, margins: Margins = (14, 0, 8, 0), spacing: int = 6) -> QFrame:
    """Across the top of a pane."""
    made = frame(row(*items, margins=margins, spacing=spacing), "header")
    made.setFixedHeight(52)
    return made


def header(title: str, *items: Item) -> QFrame:
    """The bar across the top of a view: its title, then its controls."""
    return bar(label(title, "title"), *items, margins=(18, 0, 14, 0), spacing=10)


def pages(*widgets: QWidget) -> QStackedWidget:
    made = QStackedWidget()
    for widget in widgets:
        made.addWidget(widget)
    return made


def splitter(name: str, *panes: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Panes with their first sizes. The window remembers by the name where the analyst leaves the handles."""
    made = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    made.setObjectName(name)
    made.setHandleWidth(1)
    made.setChildrenCollapsible(False)
    for pane, _ in panes:
        made.addWidget(pane)
    made.setSizes([size for _, size in panes])
    return made


class EmptyState(QWidget):
    """Stands where there is nothing to show yet, and says what to do next."""

    def __init__(self, icon: str, title: str = "", advice: str = "", *buttons: QWidget) -> None:
        super().__init__()
        self.picture = picture(icon, 44)
        self.title = label(title, "heading", wrap=True)
        self.advice = label(advice, "muted", wrap=True)
        for text in (self.title, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        top, bottom = row(None, self.picture, None), row(None, *buttons, None, margins=6)
        middle = frame(column(None, top, self.title, self.advice, bottom, None, spacing=10))
        middle.setMaximumWidth(420)
        middle.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setLayout(row(middle, margins=20))

    def say(self, title: str, advice: str) -> None:
        self.title.setText(title)
        self.advice.setText(advice)


def _fill(layout: Box, items: tuple[Item, ...], margins: Margins, spacing: int) -> Box:
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
            continue
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout
