"""Open the page or file that a document came from, in the system's own program."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from tdt_app.document import SET_ASIDE, Document
from tdt_app.errors import NotFoundError
from tdt_app.language import tr
from tdt_app.project import Project

# Anything else might be a program, as a project may be somebody else's: for those, the folder is shown.
_SAFE_TO_OPEN = {".txt", ".md", ".pdf", ".docx", ".odt", ".rtf", ".pptx", ".xlsx", ".epub", ".eml", ".html", ".htm"}
_SAFE_TO_OPEN |= {".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".heic"}


def locate(project: Project, document: Document) -> QUrl:
    """It looks at the disk, so call it off the GUI thread."""
    for address in (project.sources.link(document.id or ""), document.source):
        if address and address.lower().startswith(("http://", "https://")):
            return QUrl(address)
    source = document.source or ""
    if SET_ASIDE.search(document.id or ""):
        raise NotFoundError(tr("The file that this document came from has been overwritten since."))
    for path in (Path(source), Path(source.partition("!")[0])):  # a member of an archive follows a "!"
        if path.is_absolute() and path.is_file():
            return QUrl.fromLocalFile(path if path.suffix.lower() in _SAFE_TO_OPEN else path.parent)
    raise NotFoundError(tr("The original of this document is not on this computer, and it has no web address."))


def show(address: QUrl) -> None:
    QDesktopServices.openUrl(address)
