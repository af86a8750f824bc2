"""Setting up an archive's own project."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QTabWidget, QWidget

from tdt_app.language import tr
from tdt_app.progress import Progress
from tdt_app.ui import kit
from tdt_app.ui.kit import Dialog, Session, button, column, form, frame, label, row


def review_archive(session: Session, parent: QWidget) -> None:
    ArchiveDialog(session, parent).open()


class ArchiveDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, tr("Review an archive"), tr("Start…"), width=580)
        self.session = session
        self.paths: list[Path] = []
        self.example: Path | None = None
        self.chosen, self.example_name = (kit.ElidedLabel(tr("Nothing chosen"), "muted") for _ in range(2))
        self.topics = QListWidget()
        self.topics.setAccessibleName(tr("Topics"))
        for topic in session.topics:
            item = QListWidgetItem(kit.dot(session.colour(topic.name)), topic.name, self.topics)
            item.setCheckState(Qt.CheckState.Unchecked)
        self.name, self.keywords = QLineEdit(), QLineEdit(placeholderText=tr("A few words, separated by commas"))
        example = row(button(tr("Choose a file…"), self._choose_example), (self.example_name, 1))
        fresh = form((tr("Name"), self.name), (tr("Keywords"), self.keywords), (tr("Example"), example))
        self.tabs = QTabWidget()
        self.tabs.addTab(frame(column(self.topics, margins=(0, 10, 0, 0))), tr("Topics of this project"))
        hint = label(tr("Keywords or one example are enough."), "caption")
        self.tabs.addTab(frame(column(fresh, hint, None, margins=(0, 10, 0, 0))), tr("Something new"))
        self.tabs.setCurrentIndex(0 if session.topics else 1)
        self.tabs.setFixedHeight(210)
        pick = row(
            button(tr("Choose a folder…"), self._choose_folder),
            button(tr("Choose files…"), self._choose_files),
            (self.chosen, 1),
        )
        self.body.addLayout(
            column(
                label(tr("The archive gets a project of its own, so this one stays as it is."), "muted", wrap=True),
                label(tr("Where is the archive?"), "heading"),
                pick,
                label(tr("What are you looking for?"), "heading"),
                self.tabs,
                spacing=10,
            )
        )

    def submit(self) -> None:
        is_new, items = self.tabs.currentIndex() == 1, map(self.topics.item, range(self.topics.count()))
        topics = [] if is_new else [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]
        keywords, example, paths, session = self.keywords.text().strip(), self.example, self.paths, self.session
        name = self.name.text().strip() or keywords[:40] or (example.stem if example else "")
        if not paths:
            return self.show_error(tr("Choose the archive's folder or files."))
        if not (keywords or example if is_new else topics):
            return self.show_error(
                tr("Give a few keywords or an example to start from.") if is_new else tr("Choose a topic.")
            )
        path = kit.choose_save_path(self, tr("Save the archive's project"), paths[0].stem, {".tdt": tr("TDT project")})
        if path is None:
            return None

        def work(progress: Progress) -> None:
            start = session.project.review.start_archive
            start(path, topics, name=name if is_new else None, keywords=keywords, example=example, progress=progress)

        def open_it(_: None) -> None:
            self.accept()
            session.project_wanted.emit(path, "review", {"archive": paths})

        self.ok.setEnabled(False)
        job = session.job(tr("Review an archive"), work, open_it, owner=self, failed=self.show_error)
        self.rejected.connect(job.cancel)
        return None

    def _choose_folder(self) -> None:
        if folder := kit.choose_folder(self, tr("Where is the archive?")):
            self._choose([folder])

    def _choose_files(self) -> None:
        self._choose(kit.choose_files(self, tr("Where is the archive?")) or self.paths)

    def _choose(self, paths: list[Path]) -> None:
        self.paths = paths
        self.chosen.setText(", ".join(path.name for path in paths) or tr("Nothing chosen"))
        self.show_error("")

    def _choose_example(self) -> None:
        if chosen := kit.choose_files(self, tr("Example")):
            self.example = chosen[0]
            self.example_name.setText(self.example.name)
