"""Icons, named as in Material Design Icons 6 ("star-outline"), and kept in the colours of the theme."""

from functools import cache

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from tdt_app.resources import RESOURCES
from tdt_app.ui.kit import theme

Bearer = QAbstractButton | QAction | QLabel
_DISABLED = "#908790a0"  # translucent, so that it suits both themes


def icon(name: str, colour: str = "muted") -> QIcon:
    """`colour` is "#rrggbb" or the name of one of the theme's."""
    return _drawn(name, getattr(theme.current(), colour, colour))


def set_icon(bearer: Bearer, name: str, colour: str = "muted") -> None:
    """Give an icon that `recolour` will keep in step with the theme. A label shows it at its own width."""
    bearer.setProperty("glyph", f"{name} {colour}")
    if isinstance(bearer, QLabel):
        bearer.setPixmap(icon(name, colour).pixmap(bearer.width()))
    else:
        bearer.setIcon(icon(name, colour))


def recolour() -> None:
    for widget in QApplication.allWidgets():
        for bearer in (widget, *widget.actions()):
            if isinstance(bearer, Bearer) and (glyph := bearer.property("glyph")):
                set_icon(bearer, *glyph.split())


@cache
def dot(colour: str) -> QIcon:
    """The mark of a topic."""
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(12, 12, 40, 40)
    return _untinted(pixmap)


def application_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "tdt.svg"))


@cache
def _drawn(name: str, colour: str) -> QIcon:
    # qtawesome's own icons call into Python at every paint, and would wait for the GIL each time.
    glyph = qtawesome.icon(f"mdi6.{name}", color=colour, color_disabled=_DISABLED)
    made = _untinted(glyph.pixmap(96, 96))
    made.addPixmap(glyph.pixmap(96, 96, QIcon.Mode.Disabled), QIcon.Mode.Disabled)
    return made


def _untinted(pixmap: QPixmap) -> QIcon:
    made = QIcon(pixmap)
    made.addPixmap(pixmap, QIcon.Mode.Selected)
    return made
