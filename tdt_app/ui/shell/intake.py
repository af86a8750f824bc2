"""The ways that documents come in: from a menu, or dropped on the window."""

from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QMenu, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Session, choose_files, choose_folder
from tdt_app.ui.views import package


def fill_menu(menu: QMenu, session: Session, parent: QWidget) -> None:
    def import_once(paths: list[Path]) -> None:
        if paths:
            package("sources").import_files(session, parent, paths)

    def import_folder() -> None:
        folder = choose_folder(parent, tr("Import a folder"))
        import_once([folder] if folder else [])

    menu.addAction(tr("Watch a folder…"), lambda: package("sources").add_folder(session, parent))
    menu.addAction(tr("Follow a feed…"), lambda: package("sources").add_feed(session, parent))
    menu.addAction(tr("Import files…"), lambda: import_once(choose_files(parent, tr("Import files"))))
    menu.addAction(tr("Import a folder…"), import_folder)
    menu.addAction(tr("Import feeds from OPML…"), lambda: package("sources").import_opml(session, parent))


def dropped(data: QMimeData) -> list[Path | str]:
    """Files and folders as paths, and web addresses as text."""
    texts = (
        [url.toString() for url in data.urls() if not url.isLocalFile()] if data.hasUrls() else [data.text().strip()]
    )
    addresses = [
        text for text in texts if text.lower().startswith(("http://", "https://", "feed:")) and " " not in text
    ]
    return [*(Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), *addresses]


def take(session: Session, parent: QWidget, things: list[Path | str]) -> None:
    """A folder is watched, an address followed, an OPML file subscribed to, and any other file read once."""
    paths = [thing for thing in things if isinstance(thing, Path)]

    def sort_out(folders: list[Path]) -> None:
        lists = [path for path in paths if path.suffix.lower() == ".opml" and path not in folders]
        for folder in folders:
            package("sources").add_folder(session, parent, folder)
        for path in lists:
            package("sources").import_opml(session, parent, path)
        for address in (thing for thing in things if isinstance(thing, str)):
            package("sources").add_feed(session, parent, address)
        if files := [path for path in paths if path not in folders and path not in lists]:
            package("sources").import_files(session, parent, files)

    session.read(parent, lambda: [path for path in paths if path.is_dir()], sort_out)
