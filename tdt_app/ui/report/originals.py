"""Copying documents' files into a folder for each topic."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Session, choose_folder, formats

if TYPE_CHECKING:
    from tdt_app.project import Query
    from tdt_app.project.reports import Copied


def copy_originals(session: Session, parent: QWidget, query: "Query | Sequence[str]") -> None:
    if (folder := choose_folder(parent, tr("Copy the originals into"))) is None:
        return

    def done(copied: "Copied") -> None:
        session.say(
            tr(
                "Copied {documents} to {folder}.",
                documents=formats.documents(copied.files + copied.texts),
                folder=copied.folder,
            )
        )

    session.job(
        tr("Copying"), lambda progress: session.project.reports.copy_originals(folder, query, progress=progress), done
    )
