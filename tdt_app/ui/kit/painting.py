"""For lists that paint each row once, as a picture, and keep it."""

from functools import cache

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPixmap

from tdt_app.ui.kit import theme

_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


class Lettering:
    def __init__(self, font: QFont) -> None:
        self.font, self._metrics = font, QFontMetrics(font)

    def width(self, text: str) -> int:
        return self._metrics.horizontalAdvance(text)

    def elided(self, text: str, width: int) -> str:
        return self._metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)

    def write(self, painter: QPainter, text: str, colour: str, box: QRect) -> None:
        painter.setFont(self.font)
        painter.setPen(QColor(colour))
        painter.drawText(box, _ONE_LINE, self.elided(text, box.width()))


@cache
def lettering(pixels: int, bold: bool = False) -> Lettering:
    return Lettering(theme.font(pixels, bold=bold))


def blank(width: int, height: int, scale: float, colour: str) -> QPixmap:
    pixmap = QPixmap(round(width * scale), round(height * scale))
    pixmap.setDevicePixelRatio(scale)
    pixmap.fill(QColor(colour))
    return pixmap


def fill_rounded(painter: QPainter, box: QRectF, colour: str, radius: float = 4) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, radius, radius)
