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
from tdt_app.ui.kit import Session, formats, icon, theme, tooltip
from tdt_app.ui.monitor.document_list import DRAGGED
from tdt_app.ui.monitor.entries import Entry
from tdt_app.ui.monitor.places import Key

HEIGHT, HEADING_HEIGHT = 28, 36
_MIDDLE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


class Sidebar(QListWidget):
    chosen = Signal(object)  # an Entry; a heading is chosen by its plus sign
    menu_wanted = Signal(object, QPoint)
    dropped_on = Signal(str)  # a topic

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName(tr("Places and topics"))
        self.setAcceptDrops(True)
        self._session = session
        self.entries: list[Entry] = []
        self._marked: Key | None = None
        self._target: Entry | None = None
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

    def show_entries(self, entries: list[Entry]) -> None:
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
                    item, is_heading = self.item(position), entry.key[0] == "heading"
                    item.setText(entry.title)
                    item.setToolTip(tooltip(entry.tip))
                    item.setSizeHint(QSize(0, HEADING_HEIGHT if is_heading else HEIGHT))
                    item.setFlags(
                        Qt.ItemFlag.NoItemFlags
                        if is_heading
                        else Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
                    )
        self.setAutoScroll(False)
        self.mark(self._marked)
        self.setAutoScroll(True)

    def mark(self, key: Key | None) -> None:
        self._marked = key
        with QSignalBlocker(self):
            self.setCurrentRow(next((position for position, entry in enumerate(self.entries) if entry.key == key), -1))
        self.viewport().update()

    def entry_at(self, point: QPoint) -> Entry | None:
        index = self.indexAt(point)
        return self.entries[index.row()] if index.isValid() else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        entry = self.entry_at(event.position().toPoint())
        if entry and event.button() == Qt.MouseButton.LeftButton and (entry.key[0] != "heading" or entry.icon):
            self.chosen.emit(entry)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Qt would move the selection along with a pressed mouse."""

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(DRAGGED))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        point, bar = event.position().toPoint(), self.verticalScrollBar()
        entry = self.entry_at(point)
        self._aim(entry if entry and entry.key[0] == "topic" else None)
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
        width, top, kept = self.viewport().width(), -self.verticalScrollBar().value(), {}
        with QPainter(self.viewport()) as painter:
            for entry in self.entries:
                height = HEADING_HEIGHT if entry.key[0] == "heading" else HEIGHT
                if -height < top < self.height():
                    look = (
                        entry,
                        entry.key == self._marked,
                        entry == self._target,
                        width,
                        height,
                        self.devicePixelRatioF(),
                    )
                    kept[look] = self._pictures.get(look) or self._picture(*look)
                    painter.drawPixmap(0, top, kept[look])
                top += height
        self._pictures = kept

    def _picture(
        self, entry: Entry, is_marked: bool, is_target: bool, width: int, height: int, scale: float
    ) -> QPixmap:
        colours, pixmap = self._session.theme, QPixmap(round(width * scale), round(height * scale))
        pixmap.setDevicePixelRatio(scale)
        pixmap.fill(QColor(colours.panel))
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if entry.key[0] == "heading":
                _write(painter, QRect(16, 12, width, 22), entry.title, colours.muted, 11, bold=True)
                if entry.icon:
                    icon(entry.icon).paint(painter, width - 30, 15, 16, 16)
                return pixmap
            if is_marked or is_target:
                painter.setPen(QColor(colours.accent) if is_target else Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours.selection))
                painter.drawRoundedRect(QRectF(7.5, 1.5, width - 14, height - 3), 6, 6)
            if entry.key[0] == "topic":
                self._swatch(painter, entry)
            else:
                icon(entry.icon, "accent" if is_marked and entry.ink == "muted" else entry.ink).paint(
                    painter, 15, 5, 18, 18
                )
            right = width - 15
            if entry.count:
                right -= (
                    _write(
                        painter,
                        QRect(0, 0, right, height),
                        formats.count(entry.count),
                        colours.muted,
                        12,
                        at_right=True,
                    )
                    + 6
                )
            if entry.mark:
                right -= 18
                icon(entry.mark).paint(painter, right + 3, 7, 14, 14)
            _write(painter, QRect(41, 0, right - 41, height), entry.title, colours.text, 13)
        return pixmap

    def _swatch(self, painter: QPainter, entry: Entry) -> None:
        """The topic's colour, with the key that labels with it."""
        colour = QColor(self._session.colour(entry.title))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRoundedRect(QRectF(16, 6, 16, 16) if entry.number else QRectF(19, 9, 10, 10), 5, 5)
        painter.setFont(theme.font(10, bold=True))
        painter.setPen(QColor("#101318" if colour.lightnessF() > 0.55 or colour.greenF() > 0.59 else "#ffffff"))
        painter.drawText(QRect(16, 6, 16, 16), Qt.AlignmentFlag.AlignCenter, entry.number)

    def _aim(self, entry: Entry | None) -> None:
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


def _write(
    painter: QPainter, box: QRect, text: str, colour: str, size: int, bold: bool = False, at_right: bool = False
) -> int:
    """Returns the width of what was written."""
    painter.setFont(theme.font(size, bold=bold))
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, _MIDDLE | (Qt.AlignmentFlag.AlignRight if at_right else Qt.AlignmentFlag.AlignLeft), shown)
    return painter.fontMetrics().horizontalAdvance(shown)
