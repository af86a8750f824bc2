"""Writing a review's record."""

from PySide6.QtWidgets import QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Dialog, Session, check_box, choose_save_path
from tdt_app.ui.kit.widgets import label


class RecordDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, topic: str) -> None:
        super().__init__(parent, tr("Review record: {topic}", topic=topic), tr("Save as…"), width=520)
        self._session, self._topic = session, topic
        contents = tr(
            "It states what was searched, who judged and when, the counts, the gain curve, the proof, "
            "and the files that could not be read. Your notes are left out."
        )
        self.copy = check_box(tr("Copy the included documents into a folder beside it, with a manifest"), True)
        self.body.addWidget(label(contents, wrap=True))
        self.body.addWidget(self.copy)

    def submit(self) -> None:
        kinds = {".pdf": "PDF", ".docx": tr("Word document"), ".json": "JSON"}
        if (path := choose_save_path(self, self.windowTitle(), self.windowTitle(), kinds)) is None:
            return
        session, topic, folder = self._session, self._topic, path.with_suffix("") if self.copy.isChecked() else None
        session.job(
            self.windowTitle(),
            lambda progress: session.project.review.write_record(topic, path, copy_to=folder, progress=progress),
            lambda _: session.say_saved(path),
        )
        self.accept()
