"""The Lab's controls, and its jobs."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from tdt_app.language import tr
from tdt_app.progress import Progress
from tdt_app.project.lab import Comparison, Pair, Plan, evaluate
from tdt_app.ui.kit import (
    Change,
    Choice,
    Job,
    Session,
    View,
    choose_files,
    choose_folder,
    choose_save_path,
    formats,
    menu_button,
)
from tdt_app.ui.kit.widgets import EmptyState, button, column, header, pages, tooltip
from tdt_app.ui.lab.method import MethodDialog
from tdt_app.ui.lab.plan import PlanDialog
from tdt_app.ui.lab.results import Results


class LabView(View):
    watches = Change.SETTINGS
    _ranked = Signal(object, str)  # from the job, so that the ranking need not wait for leave-one-out

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._plan, self._in_use = Plan(), Pair("none", "auto")
        self._job: Job | None = None
        sources = {
            "project": tr("This project's labels"),
            "files": tr("Labelled files…"),
            "folder": tr("A labelled folder…"),
        }
        self.source = Choice(tr("Labels to compare on"), sources)
        self.source.keep_narrow(18)
        self.source.activated.connect(self._choose_source)
        self._corpus: list[Path] = []
        self.protocol = Choice(tr("How to test"), {False: tr("Hold documents out"), True: tr("Replay in time order")})
        self.methods = button("", lambda: PlanDialog(self, self._plan, self._set_plan).open(), icon="tune-variant")
        self.in_use = button("", lambda: MethodDialog(session, self, self._in_use).open(), role="link")
        self.in_use.setToolTip(tooltip(tr("Choose another filter for this project")))
        menu = QMenu(self)
        menu.addAction(tr("Figures as JSON…"), self._export_figures)
        menu.addAction(tr("Charts as pictures…"), self._export_pictures)
        self.export = menu_button(tr("Export"), "tray-arrow-down", menu)
        self.export.setEnabled(False)
        self.start = button(tr("Compare"), self._start_or_stop, role="primary")
        self.empty = EmptyState("flask-outline")
        self.results = Results(session)
        self._pages = pages(self.empty, self.results)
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

    def _choose_source(self) -> None:
        """What is chosen becomes the last entry."""
        if self.source.value not in ("files", "folder"):
            return
        title, is_folder = self.source.accessibleName(), self.source.value == "folder"
        chosen = list(filter(None, [choose_folder(self, title)])) if is_folder else choose_files(self, title)
        if chosen:
            self._corpus = chosen
            self.source.removeItem(self.source.findData("chosen"))
            self.source.addItem(formats.some([path.name for path in chosen]), "chosen")
        self.source.pick("chosen" if chosen else "project")

    def _start_or_stop(self) -> None:
        if self._job:
            self._job.cancel()
            return
        plan, project = replace(self._plan, stream=self.protocol.value), self.session.project
        corpus, name = self._corpus if self.source.value == "chosen" else [], self.source.currentText()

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

    def _export_figures(self) -> None:
        comparison = self.results.comparison
        if comparison and (path := choose_save_path(self, tr("Export"), tr("Lab"), {".json": "JSON"})):
            self.session.read(self, lambda: comparison.save(path), lambda _: self.session.say_saved(path))

    def _export_pictures(self) -> None:
        comparison = self.results.comparison
        if comparison and (folder := choose_folder(self, tr("Export"))):
            folder /= f"{tr('Lab')} {datetime.now():%Y-%m-%d %H%M%S}"  # a new one, so that nothing is written over
            from tdt_app.project.lab.pictures import save_pictures  # matplotlib takes a second to load

            self.session.read(
                self, lambda: save_pictures(comparison, folder), lambda _: self.session.say_saved(folder), lane="chart"
            )
