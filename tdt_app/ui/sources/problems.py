"""What could not be read, why, and trying again."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView

from tdt_app.language import tr
from tdt_app.progress import Progress
from tdt_app.project import Columns
from tdt_app.project.sources import ListedProblem, Source
from tdt_app.ui.kit import Change, Session, Table, formats
from tdt_app.ui.kit.widgets import EmptyState, button, column, label, pages, row, set_role, tooltip
from tdt_app.ui.sources import wording
from tdt_app.ui.sources.columns import ColumnsDialog
from tdt_app.ui.sources.encodings import EncodingDialog

PROBLEMS_SHOWN = 1000


class ProblemsPanel(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._problems: dict[int, ListedProblem] = {}
        self._sources: Mapping[int, Source] = {}
        self.heading = label(tr("Problems"), "heading")
        self.table = Table(
            tr("Problems"), [tr("File or address"), tr("Cause"), tr("What happened"), tr("When")], stretch=2
        )
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
        self.table.setColumnWidth(0, 300)
        self.table.itemSelectionChanged.connect(self._show_selection)
        self.choose = button(tr("Choose columns…"), self._choose_columns)
        self.retry = button("", self._retry, icon="refresh")
        self.dismiss = button("", self._dismiss)
        self.pages = pages(EmptyState("check-circle-outline", tr("Everything has been read"), ""), self.table)
        set_role(self, "card")
        self.setLayout(
            column(row(self.heading, None, self.choose, self.retry, self.dismiss), (self.pages, 1), margins=14)
        )
        self._show_selection()

    def show_problems(self, problems: list[ListedProblem], count: int, sources: Mapping[int, Source]) -> None:
        self._problems, self._sources = {problem.id: problem for problem in problems}, sources
        rows = [
            (_short(problem.path), wording.cause(problem.cause), problem.message, formats.short_date(problem.time))
            for problem in problems
        ]
        for item, problem in zip(self.table.set_rows(rows, list(self._problems)), problems, strict=True):
            item.setToolTip(0, tooltip(problem.path))
        self.heading.setText(f"{tr('Problems')} ({formats.count(count)})" if count else tr("Problems"))
        self.pages.setCurrentIndex(bool(problems))
        self._show_selection()

    def _show_selection(self) -> None:
        selected = self.table.selected_keys()
        self.retry.setText(tr("Retry") if selected else tr("Retry all"))
        self.dismiss.setText(tr("Dismiss") if selected else tr("Dismiss all"))
        self.retry.setEnabled(bool(self._problems))
        self.dismiss.setEnabled(bool(self._problems))
        cause = self._problems[selected[0]].cause if len(selected) == 1 else ""
        self.choose.setVisible(cause in ("ambiguous", "encoding"))
        self.choose.setText(tr("Choose an encoding…") if cause == "encoding" else tr("Choose columns…"))

    def _retry(self) -> None:
        self._retry_these(self.table.selected_keys() or None, None)

    def _retry_these(self, ids: list[int] | None, columns: Columns | None) -> None:
        def work(progress: Progress) -> None:
            self._session.project.sources.problems.retry(ids, columns, progress=progress)

        self._session.job(tr("Reading…"), work, changes=Change.ALL)

    def _dismiss(self) -> None:
        project, ids = self._session.project, self.table.selected_keys() or None
        self._session.write(lambda: project.sources.problems.dismiss(ids), Change.SOURCES)

    def _choose_columns(self) -> None:
        session, problem = self._session, self._problems[self.table.selected_keys()[0]]
        source = self._sources.get(problem.source or 0)

        def use(columns: Columns) -> None:
            if source:
                session.write(lambda: session.project.sources.update(source.id, columns=columns), Change.SOURCES)
            else:
                self._retry_these([problem.id], columns)

        columns = source.columns if source else Columns()
        if problem.cause == "encoding":
            EncodingDialog(self, columns.encoding, lambda name: use(replace(columns, encoding=name))).open()
        else:
            ColumnsDialog(session, self, [problem.file], columns, use).open()


def _short(path: str) -> str:
    return path if "://" in path else PurePath(path).name or path
