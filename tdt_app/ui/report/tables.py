"""Tables with a row for each document: of the project's own, or of an archive that is only filtered."""

from PySide6.QtWidgets import QWidget

from tdt_app.language import tr
from tdt_app.project import Query, Tally
from tdt_app.ui.kit import Dialog, PathsField, Session, choose_save_path, formats, show_lines
from tdt_app.ui.kit.files import table_kinds
from tdt_app.ui.kit.widgets import label


def export(session: Session, parent: QWidget, only: Query | None, name: str) -> None:
    if (path := choose_save_path(parent, tr("Export"), name, table_kinds())) is None:
        return

    def done(count: int) -> None:
        said = tr("Exported {documents} to {name}.", documents=formats.documents(count), name=path.name)
        session.say_saved(path, said)

    session.job(tr("Exporting"), lambda progress: session.project.files.export(path, only, progress=progress), done)


def filter_archive(session: Session, parent: QWidget) -> None:
    if session.topics:
        FilterDialog(session, parent).open()
    else:
        session.complain(tr("An archive is filtered with the project's topics, and it has none yet. Make one first."))


class FilterDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, tr("Filter an archive"), tr("Filter…"), width=540)
        self._session, self._window = session, parent.window()
        self.archive = PathsField(tr("Where is the archive?"))
        self.archive.changed.connect(lambda: self.ok.setEnabled(True))
        advice = tr(
            "Route files, a folder or a zip with this project's topics, and get a table with one row for each "
            "document. Nothing is added to the project."
        )
        self.body.addWidget(label(advice, wrap=True))
        self.body.addWidget(self.archive)
        self.ok.setEnabled(False)

    def submit(self) -> None:
        session, paths, window, title = self._session, self.archive.paths, self._window, self.windowTitle()
        target = choose_save_path(self, title, tr("{name} filtered", name=paths[0].stem), table_kinds())
        if target is None:
            return

        def report(tally: Tally) -> None:
            said = tr(
                "Read {documents} and routed {routed}. The table is {name}.",
                documents=formats.documents(tally.read),
                routed=formats.count(tally.routed),
                name=target.name,
            )
            session.say_saved(target, said)
            if tally.problems:
                show_lines(window, title, f"{said} {tr('These could not be read:')}", list(map(str, tally.problems)))

        session.job(
            tr("Filtering"), lambda progress: session.project.files.filter(paths, target, progress=progress), report
        )
        self.accept()
