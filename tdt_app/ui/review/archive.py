"""Setting up an archive's own project."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QTabWidget, QWidget

from tdt_app.language import tr
from tdt_app.progress import Progress
from tdt_app.ui.kit import Dialog, PathsField, Session, choose_file, choose_save_path, dot, form, theme
from tdt_app.ui.kit.files import project_kind
from tdt_app.ui.kit.runner import Runner
from tdt_app.ui.kit.widgets import ElidedLabel, button, column, frame, label, row


def review_archive(session: Session, parent: QWidget) -> None:
    dialog = ArchiveDialog(parent, session.runner, session)
    dialog.started.connect(session.project_wanted)
    dialog.open()


class ArchiveDialog(Dialog):
    started = Signal(object, str, object)  # the new project's path, the view to show, and what its `reveal` takes

    def __init__(self, parent: QWidget, runner: Runner, session: Session | None = None) -> None:
        """The topics of `session`'s project are on offer, if one is open."""
        super().__init__(parent, tr("Review an archive"), tr("Start…"), width=580)
        self._runner, self._session = runner, session
        self.example: Path | None = None
        self.archive, self.example_name = PathsField(tr("Where is the archive?")), ElidedLabel(tr("Nothing chosen"))
        self.archive.changed.connect(lambda: self.show_error(""))
        self.topics = QListWidget()
        self.topics.setAccessibleName(tr("Topics"))
        for topic in session.topics if session else ():
            item = QListWidgetItem(dot(theme.current().colour(topic.colour)), topic.name, self.topics)
            item.setCheckState(Qt.CheckState.Unchecked)
        self.name, self.keywords = QLineEdit(), QLineEdit(placeholderText=tr("A few words, separated by commas"))
        example = row(button(tr("Choose a file…"), self._choose_example), (self.example_name, 1))
        fresh = form((tr("Name"), self.name), (tr("Keywords"), self.keywords), (tr("Example"), example))
        self.tabs = QTabWidget()
        self.tabs.addTab(frame(column(self.topics, margins=(0, 10, 0, 0))), tr("Topics of this project"))
        hint = label(tr("Keywords or one example are enough, in English or in Chinese."), "caption")
        self.tabs.addTab(frame(column(fresh, hint, None, margins=(0, 10, 0, 0))), tr("Something new"))
        self.tabs.setCurrentIndex(0 if self.topics.count() else 1)
        self.tabs.tabBar().setVisible(self.topics.count() > 0)
        self.tabs.setFixedHeight(210 if self.topics.count() else 170)
        apart = tr("The archive gets a project of its own, so this one stays as it is.")
        how = tr("TDT shows the likeliest documents first, learns from your answers, and tells you when to stop.")
        self.body.addLayout(
            column(
                label(apart if session else how, "muted", wrap=True),
                label(tr("Where is the archive?"), "heading"),
                self.archive,
                label(tr("What are you looking for?"), "heading"),
                self.tabs,
                spacing=10,
            )
        )

    def submit(self) -> None:
        is_new, items = self.tabs.currentIndex() == 1, map(self.topics.item, range(self.topics.count()))
        topics = [] if is_new else [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]
        keywords, example, paths, session = (
            self.keywords.text().strip(),
            self.example,
            self.archive.paths,
            self._session,
        )
        name = self.name.text().strip() or keywords[:40] or (example.stem if example else "")
        if not paths:
            return self.show_error(tr("Choose the archive's folder or files."))
        if not (keywords or example if is_new else topics):
            return self.show_error(
                tr("Give a few keywords or an example to start from.") if is_new else tr("Choose a topic.")
            )
        path = choose_save_path(self, tr("Save the archive's project"), paths[0].stem, project_kind())
        if path is None:
            return None

        def work(progress: Progress) -> None:
            from tdt_app.project.review import start_archive  # the welcome page must not wait for the engine

            if session and not is_new:
                session.project.review.start_archive(path, topics, progress=progress)
            else:
                start_archive(path, name, keywords, example)

        def open_it(_: None) -> None:
            self.accept()
            self.started.emit(path, "review", {"archive": paths})

        self.ok.setEnabled(False)
        job = self._runner.start_job(tr("Review an archive"), work, then=open_it, owner=self, failed=self.show_error)
        self.rejected.connect(job.cancel)
        return None

    def _choose_example(self) -> None:
        if chosen := choose_file(self, tr("Example")):
            self.example = chosen
            self.example_name.setText(self.example.name)
