"""The sidebar: places, topics, saved searches and sources. Documents can be dropped on its topics."""

from PySide6.QtCore import QPoint, QRect, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
)
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QListWidgetItem

from tdt_app.language import tr
from tdt_app.ui.kit import Session, formats, icon
from tdt_app.ui.kit.painting import blank, fill_rounded, lettering
from tdt_app.ui.kit.widgets import tooltip
from tdt_app.ui.monitor.document_list import DRAGGED
from tdt_app.ui.monitor.entries import SidebarEntry
from tdt_app.ui.monitor.places import Key

HEIGHT, HEADING_HEIGHT = 28, 36
_SELECTABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


class Sidebar(QListWidget):
    chosen = Signal(object)  # a SidebarEntry; a heading is chosen by its plus sign
    menu_wanted = Signal(object, QPoint)
    dropped_on = Signal(str)  # a topic

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName(tr("Places and topics"))
        self.setAcceptDrops(True)
        self._session = session
        self.entries: list[SidebarEntry] = []
        self._marked: Key | None = None
        self._target: SidebarEntry | None = None
        self._pictures: dict[tuple, QPixmap] = {}
        self.setProperty("role", "sidebar")
        self.setViewportMargins(0, 8, 0, 0)
        self.viewport().setAcceptDrops(True)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.currentRowChanged.connect(self._move)
        self.customContextMenuRequested.connect(self._ask_for_menu)
        session.theme_changed.connect(self._repaint_all)
        session.topics_changed.connect(self._repaint_all)

    def show_entries(self, entries: list[SidebarEntry]) -> None:
        if entries == self.entries:
            return
        old, self.entries = self.entries, entries
        with QSignalBlocker(self):
            while self.count() > len(entries):
                self.takeItem(self.count() - 1)
            for position, entry in enumerate(entries):
                if position >= len(old):
                    self.addItem(QListWidgetItem())
                if position >= len(old) or old[position] != entry:
                    item = self.item(position)
                    item.setText(entry.title)
                    item.setToolTip(tooltip(entry.tip))
                    item.setSizeHint(QSize(0, _height(entry)))
                    item.setFlags(Qt.ItemFlag.NoItemFlags if entry.kind == "heading" else _SELECTABLE)
        self.setAutoScroll(False)
        self.mark(self._marked)
        self.setAutoScroll(True)

    def mark(self, key: Key | None) -> None:
        self._marked = key
        with QSignalBlocker(self):
            self.setCurrentRow(next((position for position, entry in enumerate(self.entries) if entry.key == key), -1))
        self.viewport().update()

    def entry_at(self, point: QPoint) -> SidebarEntry | None:
        index = self.indexAt(point)
        return self.entries[index.row()] if index.isValid() else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        entry = self.entry_at(event.position().toPoint())
        if entry and event.button() == Qt.MouseButton.LeftButton and (entry.kind != "heading" or entry.icon):
            self.chosen.emit(entry)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Qt would move the selection along with a pressed mouse."""

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(DRAGGED))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        point, bar = event.position().toPoint(), self.verticalScrollBar()
        entry = self.entry_at(point)
        self._aim(entry if entry and entry.kind == "topic" else None)
        event.setAccepted(self._target is not None)
        bar.setValue(bar.value() + 8 * ((point.y() > self.viewport().height() - HEIGHT) - (point.y() < HEIGHT)))

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._aim(None)

    def dropEvent(self, event: QDropEvent) -> None:
        if self._target:
            event.acceptProposedAction()
            self.dropped_on.emit(self._target.title)
        self._aim(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        top, width, scale, kept = (
            -self.verticalScrollBar().value(),
            self.viewport().width(),
            self.devicePixelRatioF(),
            {},
        )
        with QPainter(self.viewport()) as painter:
            for entry in self.entries:
                if -_height(entry) < top < self.height():
                    look = entry, entry.key == self._marked, entry == self._target, width, scale
                    kept[look] = self._pictures.get(look) or _picture(self._session, *look)
                    painter.drawPixmap(0, top, kept[look])
                top += _height(entry)
        self._pictures = kept

    def _aim(self, entry: SidebarEntry | None) -> None:
        self._target = entry
        self.viewport().update()

    def _move(self, position: int) -> None:
        if position >= 0 and self.entries[position].place:
            self.chosen.emit(self.entries[position])

    def _ask_for_menu(self, point: QPoint) -> None:
        if entry := self.entry_at(point):
            self.menu_wanted.emit(entry, self.viewport().mapToGlobal(point))

    def _repaint_all(self) -> None:
        self._pictures = {}
        self.viewport().update()


def _height(entry: SidebarEntry) -> int:
    return HEADING_HEIGHT if entry.kind == "heading" else HEIGHT


def _picture(
    session: Session, entry: SidebarEntry, is_marked: bool, is_target: bool, width: int, scale: float
) -> QPixmap:
    colours = session.theme
    pixmap = blank(width, _height(entry), scale, colours.panel)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if entry.kind == "heading":
            lettering(11, bold=True).write(painter, entry.title, colours.muted, QRect(16, 12, width, 22))
            if entry.icon:
                icon(entry.icon).paint(painter, width - 30, 15, 16, 16)
            return pixmap
        if is_marked or is_target:
            painter.setPen(QColor(colours.accent) if is_target else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.selection))
            painter.drawRoundedRect(QRectF(7.5, 1.5, width - 14, HEIGHT - 3), 6, 6)
        if entry.kind == "topic":
            _paint_swatch(painter, session.colour(entry.title), entry.number)
        else:
            icon(entry.icon, "accent" if is_marked and entry.ink == "muted" else entry.ink).paint(
                painter, 15, 5, 18, 18
            )
        right = width - 15
        if entry.count:
            count = formats.count(entry.count)
            right -= lettering(12).width(count) + 6
            lettering(12).write(painter, count, colours.muted, QRect(right + 6, 0, width, HEIGHT))
        if entry.mark:
            right -= 18
            icon(entry.mark).paint(painter, right + 3, 7, 14, 14)
        lettering(13).write(painter, entry.title, colours.text, QRect(41, 0, right - 41, HEIGHT))
    return pixmap


def _paint_swatch(painter: QPainter, colour: str, digit: str) -> None:
    """A topic's colour, with the key that labels with it."""
    fill_rounded(painter, QRectF(16, 6, 16, 16) if digit else QRectF(19, 9, 10, 10), colour, 5)
    is_light = QColor(colour).lightnessF() > 0.55 or QColor(colour).greenF() > 0.59
    painter.setFont(lettering(10, bold=True).font)
    painter.setPen(QColor("#101318" if is_light else "#ffffff"))
    painter.drawText(QRect(16, 6, 16, 16), Qt.AlignmentFlag.AlignCenter, digit)
