"""A matplotlib chart that is drawn off the GUI thread, follows the theme, and can be saved."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit.files import choose_save_path, picture_kinds
from tdt_app.ui.kit.runner import LOADING
from tdt_app.ui.kit.session import Session
from tdt_app.ui.kit.theme import Theme

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Draw = Callable[["Figure", Theme], object]


class Chart(QWidget):
    clicked = Signal(float, float)  # in the data coordinates of the first axes
    rendered = Signal()

    def __init__(self, session: Session, name: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.session = session
        self.image = QImage()
        self._draw: Draw | None = None
        self._to_display: Any = None
        self._is_stale = False
        self.setAccessibleName(name)
        self.setMinimumSize(160, 90)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction(tr("Save chart…")).triggered.connect(self.ask_to_save)
        session.theme_changed.connect(self._render)

    def plot(self, draw: Draw) -> None:
        """`draw(figure, theme)` runs on the chart thread, and again on a resize: it must touch no widget."""
        self._draw = draw
        self._render()

    def to_data(self, point: QPointF) -> tuple[float, float] | None:
        """Where a point of the widget lies on the first axes. None until something is drawn."""
        if self._to_display is None:
            return None
        scale = self.image.devicePixelRatio()
        x, y = self._to_display.inverted().transform((point.x() * scale, self.image.height() - point.y() * scale))
        return float(x), float(y)

    def to_widget(self, x: float, y: float) -> QPointF:
        scale = self.image.devicePixelRatio()
        across, up = self._to_display.transform((x, y))
        return QPointF(across / scale, (self.image.height() - up) / scale)

    def ask_to_save(self) -> None:
        if path := choose_save_path(self, tr("Save chart"), self.accessibleName(), picture_kinds()):
            self.save(path)

    def save(self, path: Path) -> None:
        """As PNG or SVG, by the suffix."""
        if (draw := self._draw) is None:
            return
        theme, size = self.session.theme, (self.width(), self.height())

        def work() -> None:
            from tdt_app.ui.kit.figures import drawn

            with drawn(draw, theme, size, 2) as canvas:
                canvas.figure.savefig(path)

        self.session.read(self, work, lambda _: self.session.say_saved(path), lane="chart")

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self._render()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._render()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.session.theme.surface)
            painter.drawImage(0, 0, self.image)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (point := self.to_data(event.position())):
            self.clicked.emit(*point)

    def _render(self) -> None:
        self._is_stale = not self.isVisible()
        if (draw := self._draw) is None or self._is_stale:
            return
        theme, size, scale = self.session.theme, (self.width(), self.height()), self.devicePixelRatioF()

        def work() -> tuple[QImage, Any]:
            with nullcontext() if "matplotlib" in sys.modules else LOADING:
                from tdt_app.ui.kit.figures import drawn

            with drawn(draw, theme, size, scale) as canvas:
                canvas.draw()
                pixels = canvas.buffer_rgba()
                image = QImage(pixels, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888).copy()
                image.setDevicePixelRatio(scale)
                return image, canvas.figure.axes[0].transData.frozen() if canvas.figure.axes else None

        self.session.read(self, work, self._show, key="render", lane="chart")

    def _show(self, result: tuple[QImage, Any]) -> None:
        self.image, self._to_display = result
        self.update()
        self.rendered.emit()
