"""A comparison on the screen: a row for each method, and the details of the chosen one."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QTabWidget, QWidget

from tdt_app.language import tr
from tdt_app.project.lab import Comparison, Pair, Result
from tdt_app.ui.kit import Chart, Session, Table, formats
from tdt_app.ui.kit.widgets import ElidedLabel, button, card, column, frame, label, row, tooltip
from tdt_app.ui.lab.method import adopt

_SHOWN = ("micro_precision", "micro_recall", "micro_fbeta", "macro_fbeta", "micro_bep")


class Results(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.comparison: Comparison | None = None
        self._in_use: Pair | None = None
        self.summary, self.notes = ElidedLabel(role="muted"), label(role="caption", wrap=True)
        self.adopt = button("", lambda: adopt(session, self._chosen().pair), role="primary")
        self.table = Table(tr("Methods"), [""] * 12, numeric=range(1, 12))
        self.table.chosen.connect(self._show_chosen)
        self.topics = Table(tr("By topic"), [""] * 5, numeric=range(1, 5))
        names = {
            "precision-recall": tr("Precision and recall"),
            "det": tr("DET curve"),
            "stream": tr("Over the stream"),
        }
        self.charts = {kind: Chart(session, name) for kind, name in names.items()}
        self.tabs = QTabWidget()
        self.tabs.addTab(frame(row(*self.charts.values(), margins=(0, 6, 0, 0))), tr("Curves"))
        self.charts["confusion"] = Chart(session, tr("Confusion matrix"))
        self.tabs.addTab(self.charts["confusion"], tr("Confusion matrix"))
        self.tabs.addTab(self.topics, tr("By topic"))
        self.tabs.currentChanged.connect(self._size_table)
        scope = tr("These scores are on labelled documents only. For how right a topic's whole list is, see Quality.")
        ranking = card(
            "", row((self.summary, 1), self.adopt), label(scope, "caption", wrap=True), (self.table, 1), self.notes
        )
        self.setLayout(
            column(ranking, (frame(column(self.tabs, margins=(14, 4, 14, 8)), "card"), 1), margins=14, spacing=12)
        )

    def show_comparison(self, comparison: Comparison, source: str) -> None:
        self.comparison, is_stream = comparison, comparison.protocol == "stream"
        f = f"F{comparison.plan.beta:g}"
        errors = [tr("Resubstitution"), tr("Hold-out"), tr("K-fold"), tr("Leave-one-out")]
        quality = [tr("Precision"), tr("Recall"), f, tr("Macro {f}", f=f), tr("Break-even")]
        middle = [tr("Utility"), tr("Detection cost"), "", ""] if is_stream else errors
        self.table.setHeaderLabels([tr("Method"), *quality, *middle, tr("Fit"), tr("Documents/s")])
        for place in range(6, 10):
            hint = "" if is_stream else tr("An estimate of the share of documents misrouted. Lower is better.")
            self.table.headerItem().setToolTip(place, tooltip(hint))
            self.table.setColumnHidden(place, is_stream and place > 7)
        self.topics.setHeaderLabels([tr("Topic"), tr("Documents"), *quality[:3]])
        self.summary.setText(f"{source} · {comparison.describe()}")
        self.charts["stream"].setVisible(is_stream)
        self.table.set_rows([])
        self.fill()

    def fill(self) -> None:
        """Show the figures as they stand now, keeping the chosen method."""
        assert self.comparison
        self.table.set_rows(
            [_cells(result, self.comparison.protocol == "stream") for result in self.comparison.results]
        )
        self.table.choose(self.table.current_key() or 0)
        self._size_table()
        self._show_chosen()

    def show_in_use(self, pair: Pair) -> None:
        self._in_use = pair
        if self.comparison:
            chosen = self._chosen().pair
            self.adopt.setText(tr("In use") if chosen == pair else tr("Adopt {method}", method=chosen))
            self.adopt.setEnabled(chosen != pair)

    def _size_table(self) -> None:
        """The tabs about one method need the room more than the ranking does."""
        rows = min(self.table.topLevelItemCount(), 2 if self.tabs.currentIndex() else 6)
        self.table.setFixedHeight(self.table.header().sizeHint().height() + rows * self.table.sizeHintForRow(0) + 4)
        self.table.scrollTo(self.table.currentIndex())

    def _chosen(self) -> Result:
        assert self.comparison
        return self.comparison.results[self.table.current_key() or 0]

    def _show_chosen(self) -> None:
        comparison, result = self.comparison, self._chosen()
        assert comparison
        self.notes.setText(" ".join(comparison.notes + result.notes))
        self.notes.setVisible(bool(self.notes.text()))
        topics = zip(comparison.topics, *result.by_topic.values(), strict=True)
        self.topics.set_rows([(name, formats.count(size), *map(_percent, shares)) for name, size, *shares in topics])
        for kind, chart in self.charts.items():
            if kind != "stream" or comparison.protocol == "stream":
                chart.plot(partial(_draw, kind, comparison, result))
        if self._in_use:
            self.show_in_use(self._in_use)


def _draw(kind: str, comparison: Comparison, result: Result, figure: Any, theme: object) -> None:
    from tdt_app.project.lab.pictures import PICTURES

    PICTURES[kind](figure, comparison, result)


def _cells(result: Result, is_stream: bool) -> list[str]:
    measures = result.measures
    costs = [f"{measures['t11su']:.3f}", f"{measures['detection_cost']:.3f}", "", ""]
    return [
        str(result.pair),
        *(_percent(measures[name]) for name in _SHOWN),
        *(costs if is_stream else map(_percent, result.errors.values())),
        tr("{seconds:.2f} s", seconds=measures["fit_seconds"]),
        formats.count(round(measures["documents_per_second"])),
    ]


def _percent(share: float | None) -> str:
    return formats.percent(share, 1)
