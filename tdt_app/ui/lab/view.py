"""The Lab's controls, and its jobs."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QStackedWidget

from tdt_app.language import tr
from tdt_app.progress import Progress
from tdt_app.project.lab import Comparison, Pair, Plan, evaluate
from tdt_app.ui.kit import (
    Change,
    EmptyState,
    Job,
    Session,
    View,
    button,
    choose_files,
    choose_folder,
    choose_save_path,
    column,
    header,
    set_icon,
    tooltip,
)
from tdt_app.ui.lab.dialogs import MethodDialog, PlanDialog
from tdt_app.ui.lab.results import Results


class LabView(View):
    watches = Change.SETTINGS
    _ranked = Signal(object, str)  # from the job, so that the ranking need not wait for leave-one-out

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._plan, self._in_use = Plan(), Pair("none", "auto")
        self._job: Job | None = None
        self.source = QComboBox(minimumContentsLength=18)
        self.source.setAccessibleName(tr("Labels to compare on"))
        self.source.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.source.addItems([tr("This project's labels"), tr("Labelled files…"), tr("A labelled folder…")])
        self.source.activated.connect(self._choose_source)
        self._corpus: list[Path] = []
        self.protocol = QComboBox()
        self.protocol.setAccessibleName(tr("How to test"))
        self.protocol.addItems([tr("Hold documents out"), tr("Replay in time order")])
        self.methods = button("", lambda: PlanDialog(self, self._plan, self._set_plan).open(), icon="tune-variant")
        self.in_use = button("", lambda: MethodDialog(self, self._in_use, self._adopt).open(), role="link")
        self.in_use.setToolTip(tooltip(tr("Choose another filter for this project")))
        self.export = QPushButton(tr("Export"))
        self.export.setEnabled(False)
        set_icon(self.export, "tray-arrow-down")
        menu = QMenu(self.export)
        menu.addAction(tr("Figures as JSON…")).triggered.connect(self._export_figures)
        menu.addAction(tr("Charts as pictures…")).triggered.connect(self._export_pictures)
        self.export.setMenu(menu)
        self.start = button(tr("Compare"), self._start_or_stop, role="primary")
        self.empty = EmptyState("flask-outline")
        self.results = Results(session, self._adopt)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.results)
        controls = (self.source, self.protocol, self.methods, self.start, None, self.in_use, self.export)
        self.setLayout(column(header(tr("Lab"), *controls), (self._pages, 1), spacing=0))
        self._ranked.connect(self._show)
        self._set_plan(self._plan)
        self._invite()

    def refresh(self) -> None:
        self.session.read(self, lambda: Pair(*self.session.project.routing.method), self._show_in_use, key="method")

    def _show_in_use(self, pair: Pair) -> None:
        self._in_use = pair
        self.in_use.setText(tr("Filter in use: {method}", method=pair))
        self.results.show_in_use(pair)

    def _invite(self) -> None:
        advice = tr("Compare trains each method on some labelled documents and tests it on the others.")
        self.empty.say(tr("Which filter suits your topics?"), advice)

    def _set_plan(self, plan: Plan) -> None:
        self._plan = plan
        self.methods.setText(tr("Methods ({count})…", count=len(plan.methods)))

    def _choose_source(self, index: int) -> None:
        """The first entry is the project, the next two ask, and a fourth is what was last answered."""
        if index not in (1, 2):
            return
        title = tr("Labels to compare on")
        chosen = choose_files(self, title) if index == 1 else list(filter(None, [choose_folder(self, title)]))
        if chosen:
            self._corpus = chosen
            self.source.removeItem(3)
            self.source.addItem(", ".join(path.name for path in chosen))
        self.source.setCurrentIndex(3 if chosen else 0)

    def _start_or_stop(self) -> None:
        if self._job:
            self._job.cancel()
            return
        plan, project = replace(self._plan, stream=self.protocol.currentIndex() == 1), self.session.project
        corpus, name = self._corpus if self.source.currentIndex() else [], self.source.currentText()

        def work(progress: Progress) -> Comparison:
            compare = partial(evaluate, corpus) if corpus else project.lab.compare
            return compare(plan, progress=progress, on_ranked=lambda found: self._ranked.emit(found, name))

        self.start.setText(tr("Stop"))
        self.empty.say(tr("Comparing…"), tr("You can go on working meanwhile."))
        self._job = self.session.job(tr("Comparing methods"), work, self._finish, owner=self, failed=self._explain)
        self._job.ended.connect(self._note_end)

    def _note_end(self) -> None:
        if self._job and self._job.cancelled:
            self._invite()
        self._job = None
        self.start.setText(tr("Compare"))

    def _show(self, comparison: Comparison, source: str) -> None:
        self._pages.setCurrentWidget(self.results)
        self.results.show_comparison(comparison, source)
        self.export.setEnabled(True)

    def _finish(self, comparison: Comparison) -> None:
        self.results.fill()
        if problems := comparison.problems:
            self.session.complain(tr("Files left out: {count}. {first}", count=len(problems), first=problems[0]))

    def _explain(self, sentence: str) -> None:
        self.empty.say(tr("Nothing to compare yet"), sentence)
        if self.results.comparison:
            self.session.complain(sentence)

    def _adopt(self, pair: Pair) -> None:
        self.session.job(
            tr("Training {method}", method=pair),
            lambda _: self.session.project.lab.adopt(pair),
            lambda _: self.session.say(tr("This project now routes with {method}.", method=pair)),
            changes=Change.SETTINGS,
        )

    def _export_figures(self) -> None:
        comparison = self.results.comparison
        if comparison and (path := choose_save_path(self, tr("Export"), tr("Lab"), {".json": "JSON"})):
            said = tr("Saved {name}.", name=path.name)
            self.session.read(self, lambda: comparison.save(path), lambda _: self.session.say(said))

    def _export_pictures(self) -> None:
        comparison = self.results.comparison
        if comparison and (folder := choose_folder(self, tr("Export"))):
            folder /= f"{tr('Lab')} {datetime.now():%Y-%m-%d %H%M%S}"  # a new one, so that nothing is written over
            said = tr("Saved {name}.", name=folder.name)
            self.session.read(
                self, lambda: comparison.save_pictures(folder), lambda _: self.session.say(said), lane="chart"
            )
