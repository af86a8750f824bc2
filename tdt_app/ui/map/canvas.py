"""The scatter of documents. The points are a chart; the lasso, the selection and the title are painted over it."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF

from tdt_app.language import tr
from tdt_app.project.lab import DocumentMap
from tdt_app.ui.kit import Chart, Session, Theme
from tdt_app.ui.kit.formats import shortened

_REACH = QPointF(8, 8)  # how near the pointer must come to a document
_MOST_IN_LEGEND = 20
_NAME_SHIFTS = (10, 0, 20, -10, 30, -20, 40, -30)  # points, upwards


class Canvas(Chart):
    selection_changed = Signal()
    opened = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Map"))
        self.map: DocumentMap | None = None
        self.selected: list[int] = []
        self.hovered: int | None = None
        self._lasso: list[QPointF] = []
        self._rings: list[QPointF] = []
        self._coming: DocumentMap | None = None
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.rendered.connect(self._place_rings)

    @property
    def selected_ids(self) -> list[str]:
        return [self.map.ids[index] for index in self.selected] if self.map else []

    def show_map(self, new: DocumentMap) -> None:
        """The selection is kept. A map that comes while a lasso is being drawn waits for it."""
        self._coming = new if self._lasso else None
        if self._lasso:
            return
        kept = set(self.selected_ids)
        self.map, self.hovered = new, None
        self.select([index for index, id_ in enumerate(new.ids) if id_ in kept])
        self.plot(partial(_draw, new, {topic: self.session.colour(topic) for topic in set(new.topics) if topic}))

    def select(self, indices: list[int]) -> None:
        self.selected = indices
        self._place_rings()
        self.selection_changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._lasso = [event.position()]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._lasso:
            self._lasso.append(event.position())
        self.hovered = None if self._lasso else self._document_at(event.position())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self._lasso or not self.map:
            return
        lasso, self._lasso = self._lasso, []
        caught = self.map.within([point for point in map(self.to_data, lasso) if point])
        if not caught and (clicked := self._document_at(event.position())) is not None:
            caught = [clicked]
        adding = event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier)
        self.select(sorted({*caught, *(self.selected if adding else ())}))
        if self._coming:
            self.show_map(self._coming)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (index := self._document_at(event.position())) is not None:
            self.opened.emit(index)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        theme = self.session.theme
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.text), 0.9))
            for ring in self._rings:
                painter.drawEllipse(ring, 4.5, 4.5)
            if self.map and self.hovered is not None:
                self._paint_title(
                    painter, self.to_widget(*self.map.points[self.hovered]), self.map.titles[self.hovered]
                )
            wash = QColor(theme.accent)
            wash.setAlpha(36)
            painter.setPen(QPen(QColor(theme.accent), 1.5, Qt.PenStyle.DashLine))
            painter.setBrush(wash)
            painter.drawPolygon(QPolygonF(self._lasso))

    def _paint_title(self, painter: QPainter, point: QPointF, title: str) -> None:
        theme, metrics = self.session.theme, self.fontMetrics()
        text = metrics.elidedText(" ".join(title.split()), Qt.TextElideMode.ElideRight, 420)
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 18, metrics.height() + 10)
        box.moveCenter(point + QPointF(0, -24 if point.y() > 44 else 28))
        box.moveLeft(max(2, min(box.left(), self.width() - box.width() - 2)))
        painter.drawEllipse(point, 6, 6)
        painter.setBrush(QColor(theme.text))
        painter.drawRoundedRect(box, 5, 5)
        painter.setPen(QColor(theme.surface))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _document_at(self, position: QPointF) -> int | None:
        here, beside = self.to_data(position), self.to_data(position + _REACH)
        return self.map.nearest(here, beside) if self.map and here and beside else None

    def _place_rings(self) -> None:
        shown: Any = self.map.points[self.selected] if self.map and not self.image.isNull() else []
        self._rings = [self.to_widget(*point) for point in shown]
        self.update()


def _draw(shown: DocumentMap, colours: dict[str, str], figure: Any, theme: Theme) -> None:
    axes, size = figure.subplots(), 26 if len(shown.ids) < 500 else 11
    axes.set_axis_off()
    axes.margins(0.04)
    dots, names = [], []
    for topic, routed, labelled in shown.groups():
        colour = colours[topic] if topic else theme.tint(theme.muted, 0.55)
        axes.scatter(*routed.T, s=size, color=colour, alpha=0.7, linewidths=0)
        axes.scatter(*labelled.T, s=size, color=colour, marker="D", edgecolors=theme.surface, linewidths=0.4, zorder=2)
        dots.append(axes.scatter([], [], s=36, color=colour, linewidths=0))
        names.append(shortened(topic, 22) if topic else tr("No topic"))
    dots[_MOST_IN_LEGEND:] = [axes.scatter([], [], s=26, color=theme.muted, marker="D", linewidths=0)]
    names[_MOST_IN_LEGEND:] = [tr("Labelled by you")]
    # Set afterwards, because matplotlib leaves out a name that begins with an underscore.
    legend = figure.legend(dots, ["-"] * len(names), loc="outside right upper", handletextpad=0.2, labelspacing=0.7)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)
    _name_clusters(shown, axes, theme)


def _name_clusters(shown: DocumentMap, axes: Any, theme: Theme) -> None:
    """Each name lies as near its place as it can without covering another."""
    plate = {"boxstyle": "round,pad=0.25", "facecolor": theme.surface, "edgecolor": theme.border, "alpha": 0.85}
    style = {"ha": "center", "va": "center", "fontsize": 8, "bbox": plate, "in_layout": False}
    axes.figure.get_layout_engine().execute(axes.figure)
    taken: list[Any] = []
    for name, x, y in shown.clusters:
        text = axes.annotate(shortened(name, 34), (x, y), (0, 0), textcoords="offset points", **style)
        for shift in _NAME_SHIFTS:
            text.set_position((0, shift))
            if not (box := text.get_window_extent().padded(axes.figure.dpi / 24)).count_overlaps(taken):
                break
        taken.append(box)
