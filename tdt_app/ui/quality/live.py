"""The small precision and recall chart that stays in sight while the analyst works."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from tdt_app.language import tr
from tdt_app.ui.kit import Change, Chart, Session, View, dot
from tdt_app.ui.kit.widgets import ElidedLabel, column, frame, label, row, tooltip
from tdt_app.ui.quality import drawings, wording

if TYPE_CHECKING:
    from tdt_app.project.quality import QualityHistory


class LiveChart(View):
    watches = Change.LABELS | Change.TOPICS | Change.DOCUMENTS
    pause_ms = 300

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.topic: str | None = None
        self.history: QualityHistory | None = None
        self.precision, self.recall = label(), label()
        self.basis = ElidedLabel(role="caption")
        self._dots = label(), label()
        self.chart = Chart(session, tr("Precision and recall"))
        self.chart.setCursor(Qt.CursorShape.PointingHandCursor)
        self.chart.clicked.connect(self._open_quality)
        top = row(self._dots[0], self.precision, self._dots[1], self.recall, None, spacing=5)
        self.setLayout(
            column(frame(column(top, self.basis, (self.chart, 1), margins=(12, 8, 10, 2), spacing=0), "surface"))
        )

    def set_topic(self, topic: str | None) -> None:
        if topic != self.topic:
            self.topic = topic
            self.invalidate()

    def refresh(self) -> None:
        project, topic = self.session.project, self.topic
        self.fetch(lambda: project.quality.history(topic if topic in project.topics else None), self._show)

    def _show(self, history: "QualityHistory") -> None:
        estimate = history.estimate
        for measure, text in enumerate((self.precision, self.recall)):
            text.setText(f"{wording.measure_names()[measure]} {wording.brief(estimate.figures[measure])} ")
            self._dots[measure].setPixmap(dot(self.session.theme.colour(measure)).pixmap(12))
        self.basis.setText(wording.basis(estimate))
        self.setToolTip(tooltip(wording.advice(estimate)))
        if self.history is None or history.stamp != self.history.stamp:
            self.chart.plot(partial(drawings.over_time, history, small=True))
        self.history = history

    def _open_quality(self) -> None:
        self.session.show_view("quality", topic=self.topic)
