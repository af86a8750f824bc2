"""Reading files, folders and archives once, with their labels if they have any."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QWidget

from tdt_app.language import tr
from tdt_app.progress import Progress
from tdt_app.project import Columns
from tdt_app.project.sources import Preview
from tdt_app.ui.kit import Change, Dialog, Session, formats
from tdt_app.ui.kit.widgets import label
from tdt_app.ui.sources.columns import ColumnMapper
from tdt_app.ui.sources.encodings import EncodingDialog

if TYPE_CHECKING:
    from tdt_app.project.files.files import Tally


def import_files(session: Session, parent: QWidget, paths: Sequence[Path], *, may_learn: bool = True) -> None:
    """Asks first only if there is something to ask: a table's columns, or whether subfolders are topics."""
    paths = list(paths)

    def look(_: Progress) -> tuple[Preview | None, list[str]]:
        return session.project.sources.preview(paths), session.project.sources.subfolders(paths) if may_learn else []

    def ask(found: tuple[Preview | None, list[str]]) -> None:
        if any(found):
            ImportDialog(session, parent, paths, *found, may_learn).open()
        else:
            _import(session, paths, None, learn=False, representative=False)

    if paths:
        session.job(tr("Reading…"), look, ask, owner=parent)


def import_in_encoding(session: Session, parent: QWidget, paths: Sequence[Path]) -> None:
    """For files that came out garbled."""

    def read(encoding: str | None) -> None:
        _import(session, list(paths), Columns(encoding=encoding), learn=False, representative=False)

    if paths:
        EncodingDialog(parent, None, read).open()


class ImportDialog(Dialog):
    def __init__(
        self,
        session: Session,
        parent: QWidget,
        paths: list[Path],
        preview: Preview | None,
        subfolders: list[str],
        may_learn: bool = True,
    ) -> None:
        super().__init__(parent, tr("Import documents"), tr("Import"), width=860 if preview else 520)
        self._session, self._paths, self._subfolders = session, paths, subfolders
        self._had_labels, self._may_learn = False, may_learn
        self.mapper = ColumnMapper(session, paths, Columns())
        self.learn = QCheckBox()
        self.topics = label(role="muted", wrap=True)
        self.representative = QCheckBox(tr("These documents are a fair sample of what will come"))
        self.advice = label(
            tr("Leave this off if other subjects may turn up, so that TDT keeps them out of your topics."),
            "muted",
            wrap=True,
        )
        for part in (self.mapper, self.learn, self.topics, self.representative, self.advice):
            self.body.addWidget(part)
        self.mapper.setVisible(preview is not None)
        self.learn.toggled.connect(self._enable)
        self.mapper.shown.connect(self._offer_labels)
        self.mapper.show_preview(preview)

    def submit(self) -> None:
        _import(
            self._session, self._paths, self.mapper.columns(), self.learn.isChecked(), self.representative.isChecked()
        )
        self.accept()

    def _offer_labels(self, preview: Preview | None) -> None:
        has_labels = bool(self._may_learn and preview and "label" in preview.roles)
        self.ok.setEnabled(not (preview and preview.problem and preview.problem.cause == "ambiguous"))
        self.learn.setText(
            tr("Learn topics from the labels") if has_labels else tr("Learn a topic from each subfolder")
        )
        if has_labels != self._had_labels:
            self.learn.setChecked(has_labels)
        self._had_labels = has_labels
        names = [] if has_labels else self._subfolders
        self.topics.setText(formats.some(names))
        self.topics.setVisible(bool(names))
        for part in (self.learn, self.representative, self.advice):
            part.setVisible(has_labels or bool(names))
        self._enable()

    def _enable(self) -> None:
        self.representative.setEnabled(self.learn.isChecked())


def _import(session: Session, paths: list[Path], columns: Columns | None, learn: bool, representative: bool) -> None:
    def work(progress: Progress) -> "Tally":
        if learn:
            return session.project.files.learn(paths, columns, representative=representative, progress=progress)
        return session.project.files.add(paths, columns, progress=progress)

    def report(tally: "Tally") -> None:
        said = [
            tr(
                "Read {documents}, of which {new} new.",
                documents=formats.documents(tally.read),
                new=formats.count(tally.added),
            )
        ]
        if tally.labelled:
            said.append(tr("Labelled: {count}.", count=formats.count(tally.labelled)))
        if tally.changed:
            said.append(tr("Verdicts changed: {count}.", count=formats.count(tally.changed)))
        if tally.held_back:
            said.append(tr("Held back, as yours are newer: {count}.", count=formats.count(tally.held_back)))
        if tally.waiting:
            said.append(
                tr("Scans that will be read in the background: {count}.", count=formats.count(len(tally.waiting)))
            )
        if tally.problems:
            said.append(tr("Could not be read: {count}. See Sources.", count=formats.count(len(tally.problems))))
        session.say(" ".join(said))
        if tally.problems and not tally.read:
            session.show_view("sources", problems=True)

    session.job(tr("Importing"), work, report, changes=Change.ALL)
