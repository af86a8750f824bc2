"""How one document looks in the list: its title on one line, and its topics and first words on the next."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen, QPixmap

from tdt_app.language import tr
from tdt_app.project import Row
from tdt_app.ui.kit import Session, formats, icon, theme

ROW_HEIGHT = 48
LEFT = 24
MOST_CHIPS = 3
_LEFT_ALIGNED = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


class Chip(NamedTuple):
    topic: str
    kind: str  # yes, no, routed or unsure
    figure: str


class Look(NamedTuple):
    """All that decides a row's picture, which is kept for as long as this stays the same."""

    title: str
    snippet: str
    date: str
    chips: tuple[Chip, ...]
    folded: int
    marks: tuple[str, ...]  # icons
    is_new: bool
    is_unread: bool
    is_selected: bool


def chips(row: Row, provisional: set[str], focus: str | None) -> Iterator[Chip]:
    """The topic that the list is about comes first."""
    claimed = row.topics | row.unsure
    refused = [topic for topic, relevant in row.verdicts.items() if not relevant]
    # A complete label refuses every other topic, which is not worth a chip each.
    shown = [*claimed, *(refused if len(refused) == 1 and not claimed else [t for t in refused if t == focus])]
    for topic in sorted(shown, key=lambda topic: topic != focus):
        if topic in row.verdicts:
            yield Chip(topic, "yes" if row.verdicts[topic] else "no", "")
        else:
            figure = "~" * (topic in provisional) + formats.percent(claimed[topic])
            yield Chip(topic, "routed", figure) if topic in row.topics else Chip(topic, "unsure", figure + " ?")


def chip_sentence(chip: Chip) -> str:
    if chip.kind in ("yes", "no"):
        return tr("You put this in the topic.") if chip.kind == "yes" else tr("You kept this out of the topic.")
    said = tr("Routed by the filter.") if chip.kind == "routed" else tr("The filter is unsure.")
    return f"{said} {tr('Provisional: few labels so far.')}" if "~" in chip.figure else said


class RowPainter:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._fonts = {"bold": theme.font(13, bold=True), "plain": theme.font(13), "small": theme.font(12)}
        self._fonts |= {"chip": theme.font(11), "badge": theme.font(9, bold=True)}
        self._metrics = {name: QFontMetrics(font) for name, font in self._fonts.items()}

    def picture(self, look: Look, width: int, scale: float) -> QPixmap:
        colours = self._session.theme
        pixmap = QPixmap(round(width * scale), round(ROW_HEIGHT * scale))
        pixmap.setDevicePixelRatio(scale)
        pixmap.fill(QColor(colours.selection if look.is_selected else colours.surface))
        with QPainter(pixmap) as painter:
            painter.fillRect(LEFT, ROW_HEIGHT - 1, width, 1, QColor(colours.hover))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if look.is_unread:
                _box(painter, QRectF(9, 11.5, 7, 7), colours.accent)
            self._first_line(painter, look, width - 10)
            x = LEFT
            for chip in look.chips[:MOST_CHIPS]:
                x = self._chip(painter, chip, x) + 5
            more = f"+{len(look.chips) - MOST_CHIPS}  " if len(look.chips) > MOST_CHIPS else ""
            self._text(
                painter, more + look.snippet, "small", colours.muted, QRect(x + 2 * (x > LEFT), 25, width - x - 12, 18)
            )
        return pixmap

    def _first_line(self, painter: QPainter, look: Look, right: int) -> None:
        colours, x = self._session.theme, LEFT
        width = self._metrics["small"].horizontalAdvance(look.date) + 2
        right -= width
        self._text(painter, look.date, "small", colours.muted, QRect(right, 6, width, 18))
        for mark in look.marks:
            right -= 19
            icon(mark, "warning" if mark == "star" else "muted").paint(painter, right, 8, 14, 14)
        if look.folded:
            right -= (
                self._badge(painter, f"+{look.folded}", "chip", colours.hover, colours.muted, QPoint(right - 6, 7), -1)
                + 6
            )
        if look.is_new:
            x += (
                self._badge(
                    painter, tr("NEW"), "badge", colours.tint(colours.warning, 0.18), colours.warning, QPoint(x, 7), 0
                )
                + 6
            )
        self._text(
            painter, look.title, "bold" if look.is_unread else "plain", colours.text, QRect(x, 6, right - x - 8, 18)
        )

    def _badge(self, painter: QPainter, text: str, font: str, fill: str, ink: str, at: QPoint, shift: int) -> int:
        width = self._metrics[font].horizontalAdvance(text) + 10
        box = QRect(at.x() + shift * width, at.y(), width, 16)
        _box(painter, QRectF(box), fill)
        self._text(painter, text, font, ink, box.adjusted(5, 0, 0, 0))
        return width

    def _chip(self, painter: QPainter, chip: Chip, x: int) -> int:
        """Returns its right edge. Shape and wording tell the kinds apart, not colour alone."""
        colours, colour, metrics = self._session.theme, self._session.colour(chip.topic), self._metrics["chip"]
        name = metrics.elidedText(chip.topic, Qt.TextElideMode.ElideRight, 120)
        text = f"{name}  {chip.figure}".rstrip()
        box = QRect(x, 26, metrics.horizontalAdvance(text) + 24, 17)
        if chip.kind in ("yes", "routed"):
            _box(painter, QRectF(box), colours.tint(colour, 0.32 if chip.kind == "yes" else 0.17))
        else:
            style = Qt.PenStyle.DashLine if chip.kind == "unsure" else Qt.PenStyle.SolidLine
            painter.setPen(QPen(QColor(colour if chip.kind == "unsure" else colours.border), 1, style))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        if chip.kind in ("yes", "no"):
            mark = icon("check-bold", "text") if chip.kind == "yes" else icon("close-thick", "bad")
            mark.paint(painter, x + 4, 29, 11, 11)
        else:
            _box(painter, QRectF(x + 6, 31, 7, 7), colour)
        self._text(
            painter, text, "chip", colours.muted if chip.kind == "no" else colours.text, box.adjusted(18, 0, 0, 0)
        )
        return box.right()

    def _text(self, painter: QPainter, text: str, font: str, colour: str, box: QRect) -> None:
        painter.setFont(self._fonts[font])
        painter.setPen(QColor(colour))
        painter.drawText(
            box, _LEFT_ALIGNED, self._metrics[font].elidedText(text, Qt.TextElideMode.ElideRight, box.width())
        )


def _box(painter: QPainter, box: QRectF, colour: str) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, 4, 4)
