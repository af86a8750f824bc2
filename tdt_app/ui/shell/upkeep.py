"""Looking after a project: backing it up, checking it, and copying it for a colleague."""

from datetime import date

from PySide6.QtWidgets import QRadioButton, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Change, Dialog, Session, choose_save_path, show_lines
from tdt_app.ui.kit.dialogs import confirm
from tdt_app.ui.kit.files import project_kind
from tdt_app.ui.kit.widgets import label
from tdt_app.ui.sources import AddressTicks


def back_up(session: Session, parent: QWidget) -> None:
    if path := choose_save_path(parent, tr("Back up"), f"{session.project.path.stem} {date.today()}", project_kind()):
        session.job(tr("Backing up"), lambda _: session.project.upkeep.backup(path), lambda _: session.say_saved(path))


def check(session: Session, parent: QWidget) -> None:
    def report(faults: list[str]) -> None:
        if faults:
            show_lines(parent, tr("Check the project"), tr("The project has faults. Go back to a backup."), faults)
        else:
            session.say(tr("The project is sound, and its caches have been rebuilt."))

    session.job(
        tr("Checking the project"),
        lambda progress: session.project.upkeep.check(progress=progress),
        report,
        changes=Change.DECISIONS,
        owner=parent,
    )


def forget_examples(session: Session, parent: QWidget) -> None:
    def forget() -> None:
        session.job(
            tr("Deleting"),
            lambda _: session.project.review.forget_examples(),
            lambda _: session.say(tr("The borrowed examples have been forgotten.")),
            changes=Change.LABELS,
        )

    warning = tr(
        "This archive's topics learn from the word counts of examples from outside it. "
        "Delete those, and learn only from the verdicts given here? This cannot be undone."
    )
    confirm(parent, tr("Forget the borrowed examples"), warning, tr("Delete"), forget)


def hand_over(session: Session, parent: QWidget) -> None:
    HandOver(session, parent).open()


class HandOver(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, tr("Copy for a colleague"), tr("Save the copy…"), width=640)
        self._session = session
        self.whole = QRadioButton(tr("Everything: documents, labels, notes and sources"))
        self.whole.setChecked(True)
        self.examples = QRadioButton(tr("Only the topics and the documents that taught them"))
        self.addresses = AddressTicks(session)
        self.whole.toggled.connect(self.addresses.setEnabled)
        advice = label(tr("The copy's sources start paused."), "muted", wrap=True)
        for part in (self.whole, self.examples, self.addresses, advice):
            self.body.addWidget(part)

    def submit(self) -> None:
        session, examples_only = self._session, self.examples.isChecked()
        addresses = self.addresses.ticked()
        name = tr("{project} (copy)", project=session.project.path.stem)
        if path := choose_save_path(self, self.windowTitle(), name, project_kind()):
            session.job(
                tr("Copying the project"),
                lambda progress: session.project.upkeep.hand_over(
                    path, examples_only, addresses=addresses, progress=progress
                ),
                lambda _: session.say_saved(path),
            )
            self.accept()
