"""Copying documents' files into a folder for each topic."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Session, choose_folder, formats

if TYPE_CHECKING:
    from tdt_app.project import Query
    from tdt_app.project.reports import Copied


def copy_originals(session: Session, parent: QWidget, query: "Query") -> None:
    if (folder := choose_folder(parent, tr("Copy the originals into"))) is None:
        return

    def done(copied: "Copied") -> None:
        documents = formats.documents(copied.files + copied.texts)
        said = tr("Copied {documents} to {folder}.", documents=documents, folder=copied.folder)
        session.say_saved(copied.folder, said)

    session.job(
        tr("Copying"), lambda progress: session.project.reports.copy_originals(folder, query, progress=progress), done
    )
