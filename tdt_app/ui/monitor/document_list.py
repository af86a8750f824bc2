"""The list of documents. When its contents change, what the analyst is looking at stays where it is."""

from functools import lru_cache, partial
from itertools import islice

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QMimeData, Qt, Signal
from PySide6.QtGui import QDrag, QFocusEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QTableView, QToolTip

from tdt_app.language import tr
from tdt_app.project import Row
from tdt_app.ui.kit import Session, formats, icon
from tdt_app.ui.kit.widgets import button, tooltip
from tdt_app.ui.monitor.list_model import ListModel
from tdt_app.ui.monitor.row_painter import ROW_HEIGHT, Look, chip_sentence, chips, row_picture

DRAGGED = "application/x-tdt-selection"
READ_AHEAD = 25  # rows loaded beyond each edge
_Select = QItemSelectionModel.SelectionFlag


class DocumentList(QTableView):
    moved_to = Signal()  # the current document is another, or has just been loaded

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName(tr("Documents"))
        self.setTabKeyNavigation(False)
        self.session = session
        self.contents = ListModel(session, self)
        self.topic: str | None = None  # the one that the list is about
        self.provisional: set[str] = set()
        self.fold: str | None = None
        self._picture = lru_cache(120)(partial(row_picture, session))
        self._announced: int | None = None
        self._is_refilling = False
        self._pressed: QMouseEvent | None = None
        self._above = 0
        self._looks: list[Look | None] = []
        self._excerpts: dict[int, str] = {}  # shown in place of a long document's opening; empty for a short one
        self.arrivals = button("", self.scrollToTop, icon="arrow-up", role="primary")
        self.arrivals.setParent(self)
        self.arrivals.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.arrivals.hide()
        self.setModel(self.contents)
        self.setProperty("role", "flush")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(ROW_HEIGHT // 2)
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self.verticalScrollBar().valueChanged.connect(self.load)
        self.selectionModel().currentChanged.connect(self._announce)
        self.contents.loaded.connect(self._show_loaded)
        session.rerouter.progressed.connect(self.update_changed)
        session.theme_changed.connect(self._repaint_all)
        session.topics_changed.connect(self._repaint_all)

    @property
    def current(self) -> Row | None:
        return self.contents.at(self.currentIndex().row())

    def selected_keys(self) -> list[int]:
        keys = self.contents.keys
        return [key for top, bottom in self._selected_spans() for key in keys[top : bottom + 1]]

    def keys_in_sight(self, margin: int = 0) -> list[int]:
        first = self.verticalScrollBar().value() // ROW_HEIGHT
        return self.contents.keys[max(first - margin, 0) : first + self.height() // ROW_HEIGHT + 2 + margin]

    def go_to(self, position: int, extend: bool = False) -> None:
        if self.contents.keys:
            index = self.contents.index(min(max(position, 0), len(self.contents.keys) - 1))
            self.selectionModel().setCurrentIndex(index, _Select.Select if extend else _Select.ClearAndSelect)

    def step(self, by: int, extend: bool = False) -> None:
        here = self.currentIndex()
        self.go_to(here.row() + by if here.isValid() else max(self.rowAt(ROW_HEIGHT - 1), 0), extend)

    def start(self, keys: list[int]) -> None:
        """Show another list, from its top."""
        self._excerpts = {}
        self.contents.set_keys(keys)
        self._count_above(0)
        self.scrollToTop()
        self.load()
        self._announce()

    def refill(self, keys: list[int]) -> None:
        """Show the same list as it is now, with the same documents selected and at the same height on the screen."""
        old, bar = self.contents.keys, self.verticalScrollBar()
        if keys != old:
            position, selected, scrolled = self.currentIndex().row(), self.selected_keys(), bar.value()
            current = [old[position]] if position >= 0 else []
            in_sight = self.keys_in_sight()
            anchors = [key for key in current if key in in_sight] + in_sight if scrolled or selected else []
            place = _places(keys, {*anchors, *selected, *current})
            self._is_refilling = True
            self.contents.set_keys(keys)
            self.setAutoScroll(False)
            if current and keys:
                index = self.contents.index(place.get(current[0], min(position, len(keys) - 1)))
                self.selectionModel().setCurrentIndex(
                    index, _Select.NoUpdate if current[0] in place else _Select.Select
                )
            self._select(sorted(place[key] for key in selected if key in place))
            self.updateGeometries()
            anchor = next((key for key in anchors if key in place), None)
            bar.setValue(scrolled + (0 if anchor is None else (place[anchor] - old.index(anchor)) * ROW_HEIGHT))
            self.setAutoScroll(True)
            self._is_refilling = False
            self._count_above(self._above + _arrived_on_top(old, keys))
            self._announce()
        self.load()

    def load(self) -> None:
        if not self._is_refilling:
            self.session.rerouter.in_sight = self.keys_in_sight()
            self.contents.load(self.keys_in_sight(READ_AHEAD))
            self._count_above(self._above)

    def look_of(self, row: Row, is_selected: bool = False) -> Look:
        stale = self.session.rerouter.is_stale(row.row)
        marks = ("star",) * row.starred + ("note-text-outline",) * bool(row.note) + ("sync",) * stale
        return Look(
            title=row.headline[:160] or tr("Untitled"),
            snippet=(self._excerpts.get(row.row) or row.snippet.removeprefix(row.headline).lstrip())[:130]
            or row.outlet,
            date=formats.short_date(row.date or row.arrived),
            chips=tuple(chips(row, self.provisional, self.topic)),
            folded={"copies": row.copies, "stories": row.story_size - 1, None: 0}[self.fold],
            marks=marks,
            is_new=row.is_new,
            is_unread=not row.read,
            is_selected=is_selected,
        )

    def update_changed(self) -> None:
        """Repaint only if a visible row has changed, which after most refreshes none has."""
        looks = [self.look_of(row) if row else None for row in map(self.contents.rows.get, self.keys_in_sight())]
        if looks != self._looks:
            self._looks = looks
            self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        # One call into Python for the whole list, where a delegate would make several a row, each waiting for the GIL.
        scrolled, width, scale = self.verticalScrollBar().value(), self.viewport().width(), self.devicePixelRatioF()
        selected = self._selected_spans()
        area = event.rect()
        with QPainter(self.viewport()) as painter:
            for position in range((scrolled + area.top()) // ROW_HEIGHT, (scrolled + area.bottom()) // ROW_HEIGHT + 1):
                if row := self.contents.at(position):
                    look = self.look_of(row, any(top <= position <= bottom for top, bottom in selected))
                    painter.drawPixmap(0, position * ROW_HEIGHT - scrolled, self._picture(look, width, scale))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (row := self.contents.at(self.rowAt(event.y()))):
            look = self.look_of(row)
            lines = [look.title, *(f"{chip.topic} {chip.figure}: {chip_sentence(chip)}" for chip in look.chips)]
            if look.folded:
                lines.append(tr("{count} more folded under this one. Press Enter to see them.", count=look.folded))
            if "sync" in look.marks:
                lines.append(tr("Not yet routed again since the last change."))
            QToolTip.showText(event.globalPos(), tooltip("\n".join(lines)), self)
            return True
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.load()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would make the first row current, which would open it and mark it read."""

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here; Qt's own search would walk every row."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.clone()
        if not self._holds_selection(event):  # a press on the selection may start a drag of all of it
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed and self._holds_selection(event):
            self.go_to(self.rowAt(event.position().toPoint().y()))
        self._pressed = None
        super().mouseReleaseEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not (self._pressed and event.buttons() & Qt.MouseButton.LeftButton and self.selectionModel().hasSelection()):
            return
        if (event.position() - self._pressed.position()).manhattanLength() >= QApplication.startDragDistance():
            self._pressed = None
            drag = QDrag(self)
            drag.setMimeData(dragged_selection())
            drag.setPixmap(icon("file-document-multiple", "accent").pixmap(28))
            drag.exec(Qt.DropAction.CopyAction)

    def _selected_spans(self) -> list[tuple[int, int]]:
        selection = self.selectionModel().selection()
        return [(selection.at(part).top(), selection.at(part).bottom()) for part in range(selection.count())]

    def _holds_selection(self, event: QMouseEvent) -> bool:
        plain = event.button() == Qt.MouseButton.LeftButton and event.modifiers() == Qt.KeyboardModifier.NoModifier
        return plain and self.selectionModel().isSelected(self.indexAt(event.position().toPoint()))

    def _select(self, positions: list[int]) -> None:
        among, selection = set(positions), QItemSelection()
        tops, bottoms = ([each for each in positions if each + side not in among] for side in (-1, 1))
        for top, bottom in zip(tops, bottoms, strict=True):
            selection.select(self.contents.index(top), self.contents.index(bottom))
        self.selectionModel().select(selection, _Select.Select)

    def _count_above(self, count: int) -> None:
        self._above = min(count, self.verticalScrollBar().value() // ROW_HEIGHT)
        if self._above:
            self.arrivals.setText(tr("{count} new", count=formats.count(self._above)))
            self.arrivals.adjustSize()
            self.arrivals.move((self.width() - self.arrivals.width()) // 2, 6)
        self.arrivals.setVisible(bool(self._above))

    def _show_loaded(self) -> None:
        self.update_changed()
        self._announce()
        self._read_excerpts()

    def _read_excerpts(self) -> None:
        project, topic, known = self.session.project, self.topic, self._excerpts
        rows = map(self.contents.rows.get, self.keys_in_sight(READ_AHEAD))
        wanted = [row.row for row in rows if row and (row.topics or row.unsure) and row.row not in known]

        def show(found: dict[int, str]) -> None:
            known.update({row: " ".join(found.get(row, "").split()) for row in wanted})
            self.update_changed()

        def work() -> dict[int, str]:
            return project.routing.excerpts(wanted, topic if topic in project.topics else None)

        if wanted:
            self.session.read(self, work, show, key="excerpts")

    def _announce(self) -> None:
        key = row.row if (row := self.current) else None
        is_loading = row is None and self.currentIndex().isValid()
        if key != self._announced and not is_loading and not self._is_refilling:
            self._announced = key
            self.moved_to.emit()

    def _repaint_all(self) -> None:
        self._picture.cache_clear()
        self.viewport().update()


def dragged_selection() -> QMimeData:
    """Empty data for a drag: whoever takes the drop acts on the current selection."""
    data = QMimeData()
    data.setData(DRAGGED, b"selection")
    return data


def _arrived_on_top(old: list[int], keys: list[int]) -> int:
    """The number of new rows above the previous first row, if the list is sorted by latest arrival."""
    if not old or not keys or keys[0] != max(keys):
        return 0
    return next((position for position, key in enumerate(keys) if key <= old[0]), 0)


def _places(keys: list[int], wanted: set[int]) -> dict[int, int]:
    found = ((key, position) for position, key in enumerate(keys) if key in wanted)
    return dict(islice(found, len(wanted)))  # it stops at the last one, which is seldom far down
