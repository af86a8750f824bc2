"""Merging a colleague's copy, after seeing what it will change."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Change, Dialog, Session, Table, choose_file, formats
from tdt_app.ui.kit.widgets import label

if TYPE_CHECKING:
    from tdt_app.project.team.summary import MergeSummary


def merge_copy(session: Session, parent: QWidget) -> None:
    if path := choose_file(parent, tr("Merge a colleague's copy"), f"{tr('TDT project')} (*.tdt)"):

        def show(summary: "MergeSummary") -> None:
            if summary:
                MergeDialog(session, parent, path, summary).open()
            else:
                session.say(tr("{name} holds nothing that this project lacks.", name=path.name))

        session.job(tr("Comparing the copies"), lambda _: session.project.team.preview(path), show, owner=parent)


class MergeDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, path: Path, summary: "MergeSummary") -> None:
        super().__init__(parent, tr("Merge “{name}”", name=path.stem), tr("Merge"), width=760)
        self._session, self._path = session, path
        self.body.addWidget(label("\n".join(summary.sentences()), wrap=True))
        self.changes = Table(
            tr("Verdicts"), [tr("Document"), tr("Topic"), tr("At present"), tr("After merging"), tr("Judged by")]
        )
        if summary.examples:
            words = {True: tr("Yes"), False: tr("No"), None: "–"}
            self.changes.set_rows(
                [
                    [
                        each.title,
                        formats.shortened(each.topic, 20),
                        words[each.before],
                        tr("{verdict}, disputed", verdict=words[each.after]) if each.disputed else words[each.after],
                        formats.shortened(each.author, 20),
                    ]
                    for each in summary.examples
                ]
            )
            self.changes.setMinimumHeight(240)
            self.body.addWidget(self.changes, 1)
        self.body.addWidget(label(tr("Their file is left as it is, and Undo takes the whole merge back."), "muted"))
        self.ok.setFocus()

    def submit(self) -> None:
        session, path = self._session, self._path

        def done(summary: "MergeSummary") -> None:
            session.stepped.emit(tr("Merged {name}.", name=path.name), Change.LABELS)
            if summary.disagreements:
                session.show_view("team", queue="disagreements")

        session.job(
            tr("Merging"),
            lambda progress: session.project.team.merge(path, progress=progress),
            done,
            changes=Change.UNDOABLE | Change.DOCUMENTS,
        )
        self.accept()
