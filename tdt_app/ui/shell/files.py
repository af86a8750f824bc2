"""Jobs that write files: exports, filtered archives, backups and copies for a colleague."""

from __future__ import annotations

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QRadioButton, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import (
    Change,
    Dialog,
    ElidedLabel,
    Session,
    Table,
    button,
    choose_files,
    choose_folder,
    choose_save_path,
    formats,
    label,
    row,
)

if TYPE_CHECKING:
    from tdt_app.project import Query
    from tdt_app.project.files.files import Tally

PROBLEMS_SHOWN = 500


def export(session: Session, parent: QWidget, only: Query | None, name: str) -> None:
    def done(count: int) -> None:
        session.say(tr("Exported {documents} to {name}.", documents=formats.documents(count), name=path and path.name))

    if path := choose_save_path(parent, tr("Export"), name, _tables()):
        session.job(tr("Exporting"), lambda progress: session.project.files.export(path, only, progress=progress), done)


def back_up(session: Session, parent: QWidget) -> None:
    if path := choose_save_path(parent, tr("Back up"), f"{session.project.path.stem} {date.today()}", _projects()):
        said = tr("Saved {name}.", name=path.name)
        session.job(tr("Backing up"), lambda _: session.project.upkeep.backup(path), lambda _: session.say(said))


def check(session: Session, parent: QWidget) -> None:
    def report(faults: list[str]) -> None:
        if faults:
            _report(parent, tr("Check the project"), tr("The project has faults. Go back to a backup."), faults)
        else:
            session.say(tr("The project is sound, and its caches have been rebuilt."))

    session.job(
        tr("Checking the project"),
        lambda progress: session.project.upkeep.check(progress=progress),
        report,
        changes=Change.DECISIONS,
        owner=parent,
    )


class HandOver(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, tr("Copy for a colleague"), tr("Save the copy…"))
        self._session = session
        self.whole = QRadioButton(tr("Everything: documents, labels, notes and sources"))
        self.whole.setChecked(True)
        self.examples = QRadioButton(tr("Only the topics and the documents that taught them"))
        advice = label(tr("Passwords and keys are left out, and the copy's sources start paused."), "muted", wrap=True)
        for part in (self.whole, self.examples, advice):
            self.body.addWidget(part)

    def submit(self) -> None:
        session, examples_only = self._session, self.examples.isChecked()
        name = tr("{project} (copy)", project=session.project.path.stem)
        if path := choose_save_path(self, self.windowTitle(), name, _projects()):
            session.job(
                tr("Copying the project"),
                lambda progress: session.project.upkeep.hand_over(path, examples_only, progress=progress),
                lambda _: session.say(tr("Saved {name}.", name=path.name)),
            )
            self.accept()


class FilterArchive(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, tr("Filter an archive"), tr("Filter…"), width=500)
        self._session, self._paths = session, list[Path]()
        self.chosen = ElidedLabel(role="heading")
        advice = tr(
            "Route files, a folder or a zip with this project's topics, and get a table with one row for each "
            "document. Nothing is added to the project."
        )
        files = button(
            tr("Choose files…"),
            lambda: self._keep(choose_files(self, self.windowTitle())),
            icon="file-multiple-outline",
        )
        folder = button(tr("Choose a folder…"), self._choose_folder, icon="folder-outline")
        self.body.addWidget(label(advice, wrap=True))
        self.body.addLayout(row(files, folder, (self.chosen, 1)))
        self.ok.setEnabled(False)

    def submit(self) -> None:
        session, paths, window, title = self._session, self._paths, self.parentWidget(), self.windowTitle()
        target = choose_save_path(self, title, tr("{name} filtered", name=paths[0].stem), _tables())
        if target is None or window is None:
            return

        def report(tally: Tally) -> None:
            read, routed = formats.documents(tally.read), formats.count(tally.routed)
            said = tr(
                "Read {documents} and routed {routed}. The table is {name}.",
                documents=read,
                routed=routed,
                name=target.name,
            )
            session.say(said)
            if tally.problems:
                _report(window, title, f"{said} {tr('These could not be read:')}", list(map(str, tally.problems)))

        session.job(
            tr("Filtering"), lambda progress: session.project.files.filter(paths, target, progress=progress), report
        )
        self.accept()

    def _choose_folder(self) -> None:
        if folder := choose_folder(self, self.windowTitle()):
            self._keep([folder])

    def _keep(self, paths: list[Path]) -> None:
        if paths:
            self._paths = paths
            self.chosen.setText(", ".join(path.name for path in paths[:10]))
            self.ok.setEnabled(True)


def _report(parent: QWidget, title: str, summary: str, lines: list[str]) -> None:
    dialog, table = Dialog(parent, title, width=700), Table(title, [""])
    table.setHeaderHidden(True)
    table.set_rows([[line] for line in lines[:PROBLEMS_SHOWN]])
    dialog.body.addWidget(label(summary, wrap=True))
    dialog.body.addWidget(table)
    dialog.open()


def _tables() -> dict[str, str]:
    return {".xlsx": tr("Excel workbook"), ".csv": tr("CSV table"), ".jsonl": "JSON Lines"}


def _projects() -> dict[str, str]:
    return {".tdt": tr("TDT project")}
