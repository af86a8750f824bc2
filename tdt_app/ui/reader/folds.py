"""Quoted text, folded under its first line. Its lines are only hidden, so every character keeps its place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QTextBlock, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from tdt_app.language import tr
from tdt_app.ui.kit import theme

_SHORTEST = 3  # lines; a shorter quotation is what the next line answers
_BUTTON_HEIGHT, _BUTTON_GAP, _BUTTON_PADDING = 20, 3, 8


@dataclass
class _Fold:
    start: int
    stop: int
    is_long: bool
    is_open: bool = False
    first: QTextBlock | None = None  # once it is on the page
    last: QTextBlock | None = None


class Folds:
    """Positions are those of the text, and not of Qt's document."""

    def __init__(self, page: QTextEdit, text: str = "", spans: Sequence[tuple[int, int]] = ()) -> None:
        self._page = page
        self._folds = [_Fold(start, stop, text.count("\n", start, stop) >= _SHORTEST) for start, stop in spans]
        self._placed = 0

    def pieces(self, start: int, length: int) -> Iterator[tuple[int, int, bool]]:
        """(start, stop, is quoted) of what fills the next `length` visible characters. No quotation is cut."""
        for fold in self._folds[self._placed :]:
            if fold.start >= start + length:
                break
            yield start, fold.start, False
            yield fold.start, fold.stop, True
            start, length = fold.stop, length - (fold.start - start) - min(fold.stop - fold.start, 100)
        yield start, start + max(length, 1), False

    def insert(self, cursor: QTextCursor, quotation: str, letters: QTextCharFormat) -> None:
        """Put the next quotation on the page."""
        fold, muted = self._folds[self._placed], QTextCharFormat(letters)
        self._placed += 1
        muted.setForeground(QColor(theme.current().muted))
        fold.first = cursor.block()
        cursor.insertText(quotation, muted)
        fold.last = cursor.block()

    def settle(self) -> None:
        """After text was inserted, as a new line would take over the look of the one before it."""
        for fold in self._folds[: self._placed]:
            if fold.is_long and fold.first and fold.first.blockFormat().bottomMargin() < _BUTTON_HEIGHT:
                _leave_room(fold.first, True)
                self._set_open(fold, fold.is_open)

    def open_at(self, position: int) -> None:
        for fold in self._folds:
            if fold.start <= position < fold.stop and not fold.is_open:
                self._set_open(fold, True)

    def is_button(self, point: QPoint) -> bool:
        return any(button.contains(point) for _, button in self._buttons())

    def click(self, point: QPoint) -> None:
        for fold, button in list(self._buttons()):
            if button.contains(point):
                self._set_open(fold, not fold.is_open)

    def paint(self) -> None:
        colours = theme.current()
        for fold, button in self._buttons():
            with QPainter(self._page.viewport()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours.tint(colours.muted, 0.15)))
                painter.drawRoundedRect(button, _BUTTON_HEIGHT / 2, _BUTTON_HEIGHT / 2)
                painter.setPen(QColor(colours.text))
                painter.setFont(theme.font(11))
                painter.drawText(button, Qt.AlignmentFlag.AlignCenter, _caption(fold))

    def _buttons(self) -> Iterator[tuple[_Fold, QRect]]:
        layout, scrolled = self._page.document().documentLayout(), self._page.verticalScrollBar().value()
        for fold in self._folds[: self._placed]:
            if fold.is_long and fold.first:
                corner = layout.blockBoundingRect(fold.first).bottomLeft().toPoint() + QPoint(0, _BUTTON_GAP - scrolled)
                if -_BUTTON_HEIGHT < corner.y() < self._page.height():
                    width = QFontMetrics(theme.font(11)).horizontalAdvance(_caption(fold)) + 2 * _BUTTON_PADDING
                    yield fold, QRect(corner.x(), corner.y(), width, _BUTTON_HEIGHT)

    def _set_open(self, fold: _Fold, is_open: bool) -> None:
        fold.is_open = is_open
        if not (fold.is_long and fold.first and fold.last):
            return
        block = fold.first
        while block.isValid() and block != fold.last:
            (block := block.next()).setVisible(is_open)
        _leave_room(fold.last, not is_open)  # Qt takes the gap from the line above, even if that is hidden.
        start = fold.first.position()
        self._page.document().markContentsDirty(start, fold.last.position() + fold.last.length() - start)
        self._page.viewport().update()


def _leave_room(line: QTextBlock, for_button: bool) -> None:
    look = line.blockFormat()
    look.setBottomMargin(_BUTTON_GAP + (_BUTTON_HEIGHT + 2 * _BUTTON_GAP) * for_button)
    QTextCursor(line).setBlockFormat(look)


def _caption(fold: _Fold) -> str:
    return tr("Hide quoted text") if fold.is_open else tr("Show quoted text")
