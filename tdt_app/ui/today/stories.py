"""The page of stories. It is one painted widget, so that it appears at once and one key walks through all of it."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QTextLayout
from PySide6.QtWidgets import QToolTip, QWidget

from tdt_app.language import tr, trn
from tdt_app.ui.kit import Session, formats
from tdt_app.ui.kit.painting import Lettering, fill_rounded, lettering
from tdt_app.ui.kit.widgets import tooltip

if TYPE_CHECKING:
    from tdt_app.project.today import Digest, Entry, Group

GAP, PADDING = 10, 12
FIRST_HEIGHT, HEADING_HEIGHT, ROW_HEIGHT = 150, 32, 42
NARROWEST_CARD = 380


class _Spot(NamedTuple):
    box: QRect
    entry: "Entry"
    is_first: bool


class StoryPage(QWidget):
    opened = Signal()  # the current story
    topic_opened = Signal(object)  # its name, or None for what is outside every topic
    moved = Signal(QRect)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.digest: Digest | None = None
        self.news: dict[int, str] = {}
        self._spots: list[_Spot] = []
        self._cards: list[tuple[QRect, Group]] = []
        self._story: int | None = None
        self._room = 0  # the height that can be seen without scrolling
        self.setAccessibleName(tr("Stories"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumWidth(NARROWEST_CARD)

    @property
    def current(self) -> "Entry | None":
        return self._spots[self._place()].entry if self._spots else None

    def show_digest(self, digest: "Digest") -> None:
        """The current story stays current. If it has gone, the one that took its place is."""
        place, self.digest = self._place(), digest
        self._lay_out()
        if self._spots and all(spot.entry.story.id != self._story for spot in self._spots):
            self._story = None if self._story is None else self._spots[min(place, len(self._spots) - 1)].entry.story.id

    def fit(self, height: int) -> None:
        self._room = height
        self._lay_out()

    def show_news(self, news: dict[int, str]) -> None:
        self.news = news
        self.update()

    def step(self, by: int) -> None:
        if self._spots:
            self._choose(self._spots[min(max(self._place() + by, 0), len(self._spots) - 1)])

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (spot := self._spot_at(event.pos())):
            QToolTip.showText(event.globalPos(), tooltip(self._in_words(spot.entry)), self)
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        is_link = self._spot_at(point) or self._heading_at(point)
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, is_left = event.position().toPoint(), event.button() == Qt.MouseButton.LeftButton
        if spot := self._spot_at(point):
            self._choose(spot)
            if is_left:
                self.opened.emit()
        elif is_left and (group := self._heading_at(point)):
            self.topic_opened.emit(group.topic)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, current = self._session.theme, self.current
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for box in (*(box for box, _ in self._cards), *(spot.box for spot in self._spots if spot.is_first)):
                painter.setPen(QColor(theme.border))
                painter.setBrush(QColor(theme.surface))
                painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            for box, group in self._cards:
                self._paint_heading(painter, box.adjusted(PADDING, 0, -PADDING, 0), group)
            for box, entry, is_first in (spot for spot in self._spots if spot.box.intersects(event.rect())):
                if entry is current:
                    fill_rounded(
                        painter, QRectF(box).adjusted(3, 1 + 2 * is_first, -3, -1 - 2 * is_first), theme.selection, 6
                    )
                (self._paint_first if is_first else self._paint_row)(
                    painter, box.adjusted(PADDING, 0, -PADDING, 0), entry
                )

    def _lay_out(self) -> None:
        """The longest cards give up their last stories, the least important card first, if that avoids scrolling."""
        if (digest := self.digest) is None:
            return
        rows = [len(group.entries) for group in digest.groups]
        can_fit = self._arrange(digest, [min(count, 1) for count in rows]) <= self._room
        while (height := self._arrange(digest, rows)) > self._room and can_fit:
            rows[max(range(len(rows)), key=lambda at: (rows[at], at))] -= 1
        self.setMinimumHeight(height)
        self.update()

    def _arrange(self, digest: "Digest", rows: list[int]) -> int:
        """The first stories side by side, then a card of so many rows for each group. Returns the height."""
        self._spots, self._cards = [], []
        top, across = 0, len(digest.first) if self.width() > 640 else 1
        for place, entry in enumerate(digest.first):
            left, width = self._column(place % across, across)
            self._spots.append(
                _Spot(QRect(left, place // across * (FIRST_HEIGHT + GAP), width, FIRST_HEIGHT), entry, True)
            )
            top = self._spots[-1].box.bottom() + 1 + GAP
        bottoms = [top] * max(1, min(self.width() // NARROWEST_CARD, len(digest.groups)))
        for number, (group, most) in enumerate(zip(digest.groups, rows, strict=True)):
            # A last card that would stand alone in its row is spread across it.
            span = len(bottoms) if group is digest.groups[-1] and number % len(bottoms) == 0 else 1
            first = bottoms.index(min(bottoms)) if span == 1 else 0
            top, shown = max(bottoms[first : first + span]), group.entries[: most * span]
            for place, entry in enumerate(shown):
                left, width = self._column(first + place % span, len(bottoms))
                box = QRect(left, top + HEADING_HEIGHT + place // span * ROW_HEIGHT, width, ROW_HEIGHT)
                self._spots.append(_Spot(box, entry, False))
            left, width = self._column(first, len(bottoms) // span)
            height = HEADING_HEIGHT + math.ceil(len(shown) / span) * ROW_HEIGHT + 4
            self._cards.append((QRect(left, top, width, height), group))
            bottoms[first] = top + height + GAP
        return max(bottoms)

    def _column(self, column: int, columns: int) -> tuple[int, int]:
        step = (self.width() + GAP) / columns
        return round(column * step), round((column + 1) * step) - round(column * step) - GAP

    def _place(self) -> int:
        return next((place for place, spot in enumerate(self._spots) if spot.entry.story.id == self._story), 0)

    def _choose(self, spot: _Spot) -> None:
        self._story = spot.entry.story.id
        self.setAccessibleDescription(self._in_words(spot.entry))
        self.moved.emit(spot.box)
        self.update()

    def _spot_at(self, point: QPoint) -> _Spot | None:
        return next((spot for spot in self._spots if spot.box.contains(point)), None)

    def _heading_at(self, point: QPoint) -> "Group | None":
        return next(
            (g for box, g in self._cards if box.contains(point) and point.y() < box.top() + HEADING_HEIGHT), None
        )

    def _in_words(self, entry: "Entry") -> str:
        doubt = tr("May not belong") * entry.is_doubtful
        return "\n".join(filter(None, (entry.story.title, self.news.get(entry.story.id), _reach_in_full(entry), doubt)))

    def _paint_heading(self, painter: QPainter, box: QRect, group: "Group") -> None:
        theme = self._session.theme
        count, ink = (
            (formats.documents(group.documents), theme.accent) if group.documents else (tr("Nothing new"), theme.muted)
        )
        right = box.right() - lettering(12).width(count)
        fill_rounded(painter, QRectF(box.left(), box.top() + 13, 9, 9), self._session.colour(group.topic or ""))
        title = group.topic or (tr("Outside your topics") if self._session.topics else tr("More stories"))
        lettering(13, bold=True).write(
            painter, title, theme.text, QRect(box.left() + 16, box.top() + 8, right - box.left() - 24, 19)
        )
        lettering(12).write(painter, count, ink, QRect(right - 1, box.top() + 8, box.width(), 19))

    def _paint_first(self, painter: QPainter, box: QRect, entry: "Entry") -> None:
        theme, top = self._session.theme, box.top() + 9
        fill_rounded(painter, QRectF(box.left(), top + 5, 8, 8), self._session.colour(entry.topic or ""))
        badge = (tr("NEW"), theme.warning) if entry.reports >= entry.story.documents else (tr("UPDATE"), theme.accent)
        right = self._paint_badge(painter, box.right(), top, *badge)
        topic = entry.topic or (tr("Outside your topics") if self._session.topics else "")
        topic += " ?" * entry.is_doubtful
        lettering(11).write(painter, topic, theme.muted, QRect(box.left() + 14, top, right - box.left() - 14, 18))
        top += 21
        for text, letters, height, ink in (
            (entry.story.title or tr("(no text)"), lettering(15, bold=entry.story.unread != 0), 20, theme.text),
            (self.news.get(entry.story.id, ""), lettering(12), 17, theme.text),
        ):
            for line in _wrapped(
                text, letters, box.width(), min(3 + (height < 20), (box.bottom() - 24 - top) // height)
            ):
                letters.write(painter, line, ink, QRect(box.left(), top, box.width(), height))
                top += height
            top += 3
        facts = _reach_in_full(entry)
        lettering(11).write(painter, facts, theme.muted, QRect(box.left(), box.bottom() - 24, box.width(), 18))

    def _paint_row(self, painter: QPainter, box: QRect, entry: "Entry") -> None:
        theme, top, reach = self._session.theme, box.top() + 3, _reach(entry)
        right = box.right() - lettering(11).width(reach)
        lettering(11).write(painter, reach, theme.muted, QRect(right - 1, top, box.width(), 18))
        if entry.is_doubtful:
            right = self._paint_badge(painter, right - 6, top, "?", theme.muted) + 6
        title, letters = entry.story.title or tr("(no text)"), lettering(13, bold=entry.story.unread != 0)
        news, width = self.news.get(entry.story.id, ""), right - box.left() - 12
        for number, line in enumerate(_wrapped(title, letters, width, 1 if news else 2)):
            letters.write(
                painter, line, theme.text, QRect(box.left(), top + 18 * number, (width, box.width())[number], 18)
            )
        lettering(12).write(painter, news, theme.muted, QRect(box.left(), top + 18, box.width(), 18))

    def _paint_badge(self, painter: QPainter, right: int, top: int, text: str, ink: str) -> int:
        """Returns where the room to its left ends."""
        theme, letters = self._session.theme, lettering(9, bold=True)
        box = QRect(right - letters.width(text) - 10, top + 1, letters.width(text) + 10, 16)
        fill_rounded(painter, QRectF(box), theme.tint(ink, 0.18))
        letters.write(painter, text, ink, box.adjusted(5, 0, 0, 0))
        return box.left() - 6


def _reach(entry: "Entry") -> str:
    story = entry.story
    if story.documents == 1:
        return formats.shortened(next(iter(entry.outlet_names), ""), 22)
    if entry.reports < story.documents:
        return tr("{new} new of {count}", new=formats.count(entry.reports), count=formats.count(story.documents))
    if entry.outlets > 1:
        return tr("{count} reports from {outlets} outlets", count=formats.count(story.documents), outlets=entry.outlets)
    return trn("{count:,} report", "{count:,} reports", story.documents)


def _reach_in_full(entry: "Entry") -> str:
    return formats.dotted(_reach(entry) if entry.story.documents > 1 else "", formats.some(entry.outlet_names))


def _wrapped(text: str, letters: Lettering, width: int, most: int) -> Iterator[str]:
    """At most so many lines. The last holds all that is left, to be cut short where it is written."""
    layout, units = QTextLayout(text, letters.font), text.encode("utf-16-le", "replace")  # Qt counts in these
    layout.beginLayout()
    for number in range(most):
        if not (text and (line := layout.createLine()).isValid()):
            break
        line.setLineWidth(width - 2)
        stop = None if number == most - 1 else 2 * (line.textStart() + line.textLength())
        yield units[2 * line.textStart() : stop].decode("utf-16-le", "replace").rstrip()
    layout.endLayout()
