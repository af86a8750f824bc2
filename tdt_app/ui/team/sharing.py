"""Sharing out the work, and the name that signs it."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from tdt_app.author import save_author
from tdt_app.language import tr
from tdt_app.ui.kit import Change, Dialog, FolderField, Session, TopicPicker, ask_text, check_box, form
from tdt_app.ui.kit.widgets import label

if TYPE_CHECKING:
    from tdt_app.project.team.sharing import Share


def ask_name(session: Session, parent: QWidget) -> None:
    def keep(name: str) -> None:
        session.write(lambda: setattr(session.project.team, "author", save_author(name)), Change.MARKS)

    ask_text(parent, tr("Your name"), tr("Sign my work as"), session.project.team.author, keep)


def share_out(session: Session, parent: QWidget) -> None:
    ShareDialog(session, parent).open()


class ShareDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, tr("Share out the work"), tr("Make the copies"), width=620)
        self._session = session
        self.people = QLineEdit(placeholderText=tr("Their names, with commas between"))
        self.topic = TopicPicker(session, tr("All topics"))
        self.topic.setCurrentIndex(min(1, len(session.topics)))
        self.count = QSpinBox(minimum=1, maximum=10_000_000, value=200, singleStep=50)
        self.overlap = QSpinBox(maximum=100, value=20, singleStep=10, suffix="%")
        self.blind = check_box(tr("Blind: hide others' verdicts and notes, and the filter's opinion"), True)
        folder = tr("{project} copies", project=session.project.path.stem)
        self.folder = FolderField(tr("Folder"), str(session.project.path.with_name(folder)))
        self.effect = label(role="muted", wrap=True)
        fields = form(
            (tr("People"), self.people),
            (tr("Topic"), self.topic),
            (tr("Documents in all"), self.count),
            (tr("Judged by two people"), self.overlap),
            ("", self.blind),
            (tr("Folder"), self.folder),
        )
        self.body.addLayout(fields)
        self.body.addWidget(self.effect)
        for signal in (self.people.textChanged, self.topic.picked, self.count.valueChanged, self.overlap.valueChanged):
            signal.connect(self._describe)
        self.blind.toggled.connect(self._describe)
        self._describe()

    def submit(self) -> None:
        session, folder, people = self._session, Path(self.folder.text()).expanduser(), self._names()
        if not folder.is_absolute():
            return self.show_error(tr("Choose a folder for the copies."))
        topic, count, overlap, blind = (
            self.topic.topic,
            self.count.value(),
            self.overlap.value(),
            self.blind.isChecked(),
        )

        def done(shares: "list[Share]") -> None:
            session.say_saved(shares[0].path, tr("Copies made: {count}. Send each person theirs.", count=len(shares)))
            self.accept()

        self.ok.setEnabled(False)
        job = session.job(
            tr("Copying the project"),
            lambda progress: session.project.team.share(
                people, folder, topic=topic, count=count, overlap=overlap / 100, blind=blind, progress=progress
            ),
            done,
            owner=self,
            failed=self.show_error,
        )
        self.rejected.connect(job.cancel)

    def _names(self) -> list[str]:
        return [name.strip() for name in re.split("[,;，；、]", self.people.text()) if name.strip()]

    def _describe(self) -> None:
        people = len(self._names())
        each = self.count.value() * (1 + self.overlap.value() / 100 * (people > 1)) / max(people, 1)
        sentences = [
            tr("The likeliest documents that have no verdict for this topic are shared out.")
            if self.topic.topic
            else tr("The newest documents that have no label are shared out."),
            tr("Each person gets up to {count:,.0f}.", count=each) if people else "",
            tr("A blind copy holds only that person's documents.")
            if self.blind.isChecked()
            else tr("Each copy holds the whole project, with your notes."),
        ]
        self.effect.setText("\n".join(filter(None, sentences)))
        self.ok.setEnabled(people > 0)
