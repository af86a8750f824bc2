"""Choosing what to compare."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QGridLayout, QSpinBox, QWidget

from tdt_app.language import tr
from tdt_app.project.lab import FILTERS, REDUCTIONS, SHORTLIST, Pair, Plan, refusal
from tdt_app.ui.kit import Choice, Dialog, form
from tdt_app.ui.kit.widgets import button, label, row, tooltip


class PlanDialog(Dialog):
    """A box for each pair of reduction and filter. Where a pair cannot work, a dash says why when pointed at."""

    def __init__(self, parent: QWidget, plan: Plan, then: Callable[[Plan], object]) -> None:
        super().__init__(parent, tr("Methods to compare"), tr("OK"), width=820)
        self._plan, self._then = plan, then
        self.boxes: dict[Pair, QCheckBox] = {}
        grid = QGridLayout()
        grid.setHorizontalSpacing(14)
        for down, name in enumerate(FILTERS, 1):
            grid.addWidget(_heading(name, FILTERS[name].summary()), down, 0)
        for across, reducer in enumerate(REDUCTIONS, 1):
            grid.setColumnStretch(across, 1)
            cells = (self._cell(Pair(reducer, name)) for name in FILTERS)
            for down, cell in enumerate((_heading(reducer, REDUCTIONS[reducer].summary()), *cells)):
                grid.addWidget(cell, down, across, Qt.AlignmentFlag.AlignCenter)
        self.folds = QSpinBox(minimum=2, maximum=20, value=plan.folds)
        self.beta = QDoubleSpinBox(minimum=0.1, maximum=10, singleStep=0.5, decimals=1, value=plan.beta)
        self.beta.setToolTip(tooltip(tr("How much recall counts beside precision.")))
        estimates = {"best": tr("For the winner"), "all": tr("For every method"), "none": tr("Skip them")}
        self.estimates = Choice(tr("Slow error estimates"), estimates, plan.estimates)
        self.body.addWidget(label(tr("Filters are in rows, and the reductions before them in columns."), "muted"))
        self.body.addLayout(grid)
        self.body.addSpacing(6)
        fields = ((tr("Folds"), self.folds), (tr("F-beta"), self.beta), (tr("Slow error estimates"), self.estimates))
        self.body.addLayout(row(*map(form, fields), None, spacing=24))
        for place, (text, pairs) in enumerate(
            ((tr("Shortlist"), SHORTLIST), (tr("Every pair"), self.boxes), (tr("No pair"), ()))
        ):
            self.buttons.insertWidget(place, button(text, partial(self._tick, pairs), role="link"))
        self._tick(plan.pairs)

    def submit(self) -> None:
        if not (pairs := [pair for pair, box in self.boxes.items() if box.isChecked()]):
            self.show_error(tr("Choose at least one method."))
            return
        folds, beta, estimates = self.folds.value(), self.beta.value(), self.estimates.value
        self._then(replace(self._plan, methods=pairs, folds=folds, beta=beta, estimates=estimates))
        self.accept()

    def _cell(self, pair: Pair) -> QWidget:
        reason = refusal(pair)
        cell = label("–", "muted") if reason else self.boxes.setdefault(pair, QCheckBox())
        cell.setAccessibleName(str(pair))
        cell.setToolTip(tooltip(reason or str(pair)))
        return cell

    def _tick(self, pairs: Iterable[Pair]) -> None:
        for pair, box in self.boxes.items():
            box.setChecked(pair in pairs)


def _heading(name: str, summary: str) -> QWidget:
    heading = label(name)
    heading.setToolTip(tooltip(summary))
    return heading
