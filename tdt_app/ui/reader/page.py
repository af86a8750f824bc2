"""The text of a document. It is inserted as characters and never parsed, so nothing in it can load or run."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from datetime import datetime

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit

from tdt_app.document import Document
from tdt_app.language import tr
from tdt_app.quotes import quoted_spans
from tdt_app.ui import preferences
from tdt_app.ui.kit import formats, theme
from tdt_app.ui.reader import envelope
from tdt_app.ui.reader.folds import Folds

MOST_MARKS = 300
LONGEST_LINE = 52  # times the size of the text: the eye loses its place in a longer one
# A long line that is not Chinese, or a sentence that goes on in lower case.
_WRAPPED = r"(?<=[^\n]{44}[^\n\u3000-\u9fff\uff00-\uffef])\n(?=[^\s>*•|-])|(?<=[^\n]{20}[a-z0-9,])\n(?=[a-z])"
_BEYOND = 4000  # characters after a place that is revealed, so that it can be scrolled to the top
_READING_LINE = 0.125  # the share of the way down the view to which a place is scrolled
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def reflowed(text: str) -> str:
    """With the lines of hard-wrapped paragraphs joined. Every character keeps its place."""
    text = text.replace("\r\n", " \n")
    if re.search(r"(?m)^.{100}", text):
        return text
    # A quotation keeps its lines, and stays apart from those around it.
    edges = [edge for start, stop in quoted_spans("", text) for edge in (start - 1, stop + 1)]
    return re.sub(_WRAPPED, lambda end: "\n" if bisect_left(edges, end.end()) % 2 else " ", text)


def facts_of(date: datetime | None, outlet: str, *more: str) -> str:
    """The line under a title."""
    return formats.dotted(formats.full_date(date), outlet, *more)


class Page(QTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self.setAccessibleName(tr("Text of the document"))
        self.setProperty("role", "page")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setLineWrapMode(QTextEdit.LineWrapMode.FixedPixelWidth)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._text = ""
        self._start = self._shown = 0
        self._marks: Sequence[tuple[int, int, str]] = ()
        self._body = QTextCharFormat()
        self._breaks: list[int] = []  # where each page but the first begins
        self._wide: list[int] = []  # the characters laid out so far that take two places each in Qt
        self._folds = Folds(self)
        self.setMouseTracking(True)
        self.verticalScrollBar().valueChanged.connect(self._extend_near_end)

    def show_text(self, title: str, facts: str, text: str, document: Document | None = None) -> None:
        """If `document` is a message, its people and attachments are named and its quotations are folded."""
        mail = document if document and envelope.is_mail(document.meta or {}) else None
        self._folds = Folds(self, text, quoted_spans(mail.title or "", text) if mail else ())
        size, colours = preferences.TEXT_SIZE.get(), theme.current()
        self._text, self._shown, self._marks, self._wide = "", 0, (), []
        self._breaks = [found.start() for found in re.finditer("\f", text)]
        text = text.replace("\f", "\n")  # an empty line, for the page's number
        self.setExtraSelections([])
        self.clear()
        self.document().setDocumentMargin(18)
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.setBlockFormat(_block(105, 5))
        cursor.insertText(" ".join(title[:400].split()) or tr("Untitled"), _letters(size + 5, colours.text, bold=True))
        cursor.insertBlock(_block(110, 14))
        cursor.insertText(facts, _letters(12, colours.muted))
        if mail:
            envelope.write(cursor, mail.meta or {}, text)
        cursor.insertBlock(_block(128, 3), QTextCharFormat())
        cursor.endEditBlock()
        self._text, self._start, self._body = text, cursor.position(), _letters(size, colours.text)
        self._extend()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def mark(self, marks: Iterable[tuple[int, int, str]]) -> None:
        """Highlight (start, stop, colour) stretches of the text."""
        self._marks = list(marks)
        shown, selections = [mark for mark in self._marks if mark[1] <= self._shown], []
        if len(shown) > MOST_MARKS:
            here = self.place_in_sight(0.5)
            reach = sorted(abs(start - here) for start, _, _ in shown)[MOST_MARKS]
            shown = [mark for mark in shown if abs(mark[0] - here) < reach]
        for start, stop, colour in shown:
            cursor, wash = self._cursor_at(start), QTextCharFormat()
            cursor.setPosition(self._cursor_at(stop).position(), QTextCursor.MoveMode.KeepAnchor)
            wash.setBackground(QColor(colour))
            selection = QTextEdit.ExtraSelection()
            selection.cursor, selection.format = cursor, wash
            selections.append(selection)
        self.setExtraSelections(selections)

    def reveal(self, position: int) -> None:
        """Scroll to this place in the text, unfolding it if it is quoted."""
        if (missing := min(position + _BEYOND, len(self._text)) - self._shown) > 0:
            self._extend(missing)
        self._folds.open_at(position)
        cursor = self._cursor_at(position)
        self.document().documentLayout().blockBoundingRect(cursor.block())  # Qt lays out a long text only by degrees.
        self.setTextCursor(cursor)
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + self.cursorRect().top() - int(self.viewport().height() * _READING_LINE))
        self.mark(self._marks)

    @property
    def page_count(self) -> int:
        return len(self._breaks) + 1

    def page_in_sight(self) -> int:
        return bisect_right(self._breaks, self.place_in_sight(_READING_LINE + 0.03)) + 1

    def turn_to(self, page: int) -> None:
        self.reveal(self._breaks[page - 2] + 1 if page > 1 else 0)

    def place_in_sight(self, height: float) -> int:
        """The place in the text at the start of the line that is this share of the way down the view."""
        place = max(
            self.cursorForPosition(QPoint(0, int(self.viewport().height() * height))).position() - self._start, 0
        )
        return place - bisect_left(range(len(self._wide)), place, key=lambda at: self._wide[at] + at)

    def unfold(self, positions: Iterable[int]) -> None:
        for position in positions:
            self._folds.open_at(position)

    def turn(self) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + bar.pageStep() * 9 // 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self._folds.paint()
        if self._breaks:
            self._paint_page_numbers()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = event.position().toPoint()
        is_link = self.anchorAt(point) or self._folds.is_button(point)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.IBeamCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self._folds.click(point := event.position().toPoint())
            if place := self.anchorAt(point):  # an attachment's, in the text
                self.reveal(int(place))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setLineWrapColumnOrWidth(min(self.viewport().width(), LONGEST_LINE * preferences.TEXT_SIZE.get()))
        super().resizeEvent(event)
        self._extend_near_end(self.verticalScrollBar().value())

    def _extend_near_end(self, position: int) -> None:
        bar = self.verticalScrollBar()
        if self._shown < len(self._text) and position >= bar.maximum() - bar.pageStep() // 2:
            self._extend()
            self.mark(self._marks)
        elif len(self._marks) > MOST_MARKS:
            self.mark(self._marks)

    def _cursor_at(self, place: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(self._start + place + bisect_left(self._wide, place))
        return cursor

    def _paint_page_numbers(self) -> None:
        first, last = (bisect_left(self._breaks, self.place_in_sight(height)) for height in (-0.1, 1.1))
        margin, colours = int(self.document().documentMargin()), theme.current()
        for at in range(first, min(last + 1, bisect_left(self._breaks, self._shown))):
            line = self.cursorRect(self._cursor_at(self._breaks[at])).translated(0, -8)
            line.setRight(self.lineWrapColumnOrWidth() - margin)
            with QPainter(self.viewport()) as painter:
                painter.setFont(theme.font(11))
                painter.setPen(QColor(colours.muted))
                words = painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, tr("Page {number}", number=at + 2))
                painter.setPen(QColor(colours.tint(colours.muted, 0.35)))
                painter.drawLine(words.right() + 10, line.center().y(), line.right(), line.center().y())

    def _extend(self, at_least: int = 1000) -> None:
        """Laying text out is slow, so it comes a little over a screenful at a time."""
        screenful = 2 * self.width() * self.height() // self._body.font().pixelSize() ** 2
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for start, stop, is_quoted in self._folds.pieces(self._shown, max(screenful, at_least)):
            self._wide += [found.start() for found in _ASTRAL.finditer(self._text, start, stop)]
            self._shown = min(stop, len(self._text))
            if is_quoted:
                self._folds.insert(cursor, self._text[start:stop], self._body)
            else:
                cursor.insertText(self._text[start:stop], self._body)
        self._folds.settle()
        cursor.endEditBlock()


def _letters(pixels: int, colour: str, bold: bool = False) -> QTextCharFormat:
    letters = QTextCharFormat()
    letters.setFont(theme.font(pixels, bold=bold))
    letters.setForeground(QColor(colour))
    return letters


def _block(line_percent: int, below: int) -> QTextBlockFormat:
    block = QTextBlockFormat()
    block.setLineHeight(line_percent, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    block.setBottomMargin(below)
    return block
