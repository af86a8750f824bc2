"""Trading precision against recall, with the expected effect shown before it is applied."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QWidget

from tdt_app.language import tr
from tdt_app.project import Topic
from tdt_app.project.routing.routing import LeanEffect
from tdt_app.ui.kit import Session, formats
from tdt_app.ui.kit.widgets import column, frame, label, row

STEPS = 10  # each side of the middle


class Balance(QWidget):
    def __init__(self, session: Session, topic: Topic) -> None:
        super().__init__()
        self._topic, self._saved = topic, round(topic.lean * STEPS)
        self._effects: dict[int, LeanEffect] = {}
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMinimum(-STEPS)
        self.slider.setMaximum(STEPS)
        self.slider.setValue(self._saved)
        self.slider.setPageStep(2)
        self.slider.setAccessibleName(tr("Precision or recall"))
        self.slider.valueChanged.connect(self._show)
        names = tr("Documents routed"), tr("Of those, right (precision)"), tr("Of the topic, found (recall)")
        self.figures = [label("…", "figure") for _ in names]
        self._before = [label(role="caption") for _ in names]
        self.basis = label(role="muted", wrap=True)
        tiles = [
            (frame(column(label(name, "caption"), figure, before, margins=12, spacing=2), "card"), 1)
            for name, figure, before in zip(names, self.figures, self._before, strict=True)
        ]
        ends = row(label(tr("Miss less")), None, label(tr("Balanced"), "muted"), None, label(tr("Less noise")))
        self.setLayout(
            column(
                column(ends, self.slider, spacing=2), row(*tiles), self.basis, None, spacing=16, margins=(0, 18, 0, 0)
            )
        )
        steps, routing = range(-STEPS, STEPS + 1), session.project.routing
        leans = [step / STEPS for step in steps]
        session.read(
            self, lambda: dict(zip(steps, routing.try_leans(topic.name, leans), strict=True)), self._keep, lane="job"
        )

    @property
    def lean(self) -> float:
        return self._topic.lean if self.slider.value() == self._saved else self.slider.value() / STEPS

    def _keep(self, effects: dict[int, LeanEffect]) -> None:
        self._effects = effects
        self._show()

    def _show(self) -> None:
        if not self._effects:
            return
        chosen, saved = self._effects[self.slider.value()], self._effects[self._saved]
        for figure, before, new, old in zip(self.figures, self._before, _texts(chosen), _texts(saved), strict=True):
            figure.setText(new)
            before.setText(tr("until now: {figure}", figure=old))
        basis = tr("Expected for recent documents that you have not judged, going by the filter's own probabilities.")
        self.basis.setText(f"{basis} {tr('Provisional: few labels so far.')}" if chosen.provisional else basis)


def _texts(effect: LeanEffect) -> tuple[str, str, str]:
    return formats.count(effect.routed), formats.percent(effect.precision), formats.percent(effect.recall)
