"""How one document looks in the list: its title on one line, and its topics and first words on the next."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from tdt_app.language import tr
from tdt_app.project import Row
from tdt_app.ui.kit import Session, Theme, formats, icon
from tdt_app.ui.kit.painting import Lettering, blank, fill_rounded, lettering
from tdt_app.ui.topics import wording

ROW_HEIGHT = 48
LEFT = 24
MOST_CHIPS = 3


class Chip(NamedTuple):
    topic: str
    kind: str  # yes, no, routed or unsure
    figure: str


class Look(NamedTuple):
    """Everything that a row's picture depends on, and so the key under which the picture is cached."""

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
    assigned = row.topics | row.unsure
    refused = [topic for topic, relevant in row.verdicts.items() if not relevant]
    # A complete label refuses every other topic, which is not worth a chip each.
    shown = [*assigned, *(refused if len(refused) == 1 and not assigned else [t for t in refused if t == focus])]
    for topic in sorted(shown, key=lambda topic: topic != focus):
        if topic in row.verdicts:
            yield Chip(topic, "yes" if row.verdicts[topic] else "no", "")
        else:
            figure = "~" * (topic in provisional) + formats.chance(assigned[topic])
            yield Chip(topic, "routed", figure) if topic in row.topics else Chip(topic, "unsure", figure + " ?")


def chip_sentence(chip: Chip) -> str:
    if chip.kind in ("yes", "no"):
        return wording.verdict(chip.kind == "yes")
    said = tr("Routed by the filter.") if chip.kind == "routed" else tr("The filter is unsure.")
    return f"{said} {tr('Provisional: few labels so far.')}" if "~" in chip.figure else said


def row_picture(session: Session, look: Look, width: int, scale: float) -> QPixmap:
    colours = session.theme
    pixmap = blank(width, ROW_HEIGHT, scale, colours.selection if look.is_selected else colours.surface)
    with QPainter(pixmap) as painter:
        painter.fillRect(LEFT, ROW_HEIGHT - 1, width, 1, QColor(colours.hover))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _paint_first_line(painter, colours, look, width - 10)
        x = LEFT
        for chip in look.chips[:MOST_CHIPS]:
            x = _paint_chip(painter, colours, chip, session.colour(chip.topic), x) + 6
        more = f"+{len(look.chips) - MOST_CHIPS}  " if len(look.chips) > MOST_CHIPS else ""
        lettering(12).write(painter, more + look.snippet, colours.muted, QRect(x, 25, width - x - 10, 18))
    return pixmap


def _paint_first_line(painter: QPainter, colours: Theme, look: Look, right: int) -> None:
    """Paint the parts at each end first, and then the title in the width that remains."""
    left, width = LEFT, lettering(12).width(look.date) + 2
    right -= width
    lettering(12).write(painter, look.date, colours.muted, QRect(right, 6, width, 18))
    for mark in look.marks:
        right -= 19
        icon(mark, "warning" if mark == "star" else "muted").paint(painter, right, 8, 14, 14)
    if look.folded:
        right -= lettering(11).width(f"+{look.folded}") + 16
        _paint_badge(painter, f"+{look.folded}", lettering(11), colours.hover, colours.muted, right)
    if look.is_unread:
        fill_rounded(painter, QRectF(9, 11.5, 7, 7), colours.accent)
    if look.is_new:
        wash = colours.tint(colours.warning, 0.18)
        left = _paint_badge(painter, tr("NEW"), lettering(9, bold=True), wash, colours.warning, left) + 7
    lettering(13, bold=look.is_unread).write(painter, look.title, colours.text, QRect(left, 6, right - left - 8, 18))


def _paint_badge(painter: QPainter, text: str, letters: Lettering, fill: str, ink: str, x: int) -> int:
    """Returns its right edge."""
    box = QRect(x, 7, letters.width(text) + 10, 16)
    fill_rounded(painter, QRectF(box), fill)
    letters.write(painter, text, ink, box.adjusted(5, 0, 0, 0))
    return box.right()


def _paint_chip(painter: QPainter, colours: Theme, chip: Chip, colour: str, x: int) -> int:
    """Returns its right edge. Shape and wording tell the kinds apart, not colour alone."""
    letters = lettering(11)
    text = f"{letters.elided(chip.topic, 120)}  {chip.figure}".rstrip()
    box = QRect(x, 26, letters.width(text) + 24, 17)
    if chip.kind in ("yes", "routed"):
        fill_rounded(painter, QRectF(box), colours.tint(colour, 0.32 if chip.kind == "yes" else 0.17))
    else:
        style = Qt.PenStyle.DashLine if chip.kind == "unsure" else Qt.PenStyle.SolidLine
        painter.setPen(QPen(QColor(colour if chip.kind == "unsure" else colours.border), 1, style))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
    if chip.kind in ("yes", "no"):
        mark = icon("check-bold", "text") if chip.kind == "yes" else icon("close-thick", "bad")
        mark.paint(painter, x + 4, 29, 11, 11)
    else:
        fill_rounded(painter, QRectF(x + 6, 31, 7, 7), colour)
    letters.write(painter, text, colours.muted if chip.kind == "no" else colours.text, box.adjusted(18, 0, 0, 0))
    return box.right()
