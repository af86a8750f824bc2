"""The ways that documents come in: from a menu, or dropped on the window."""

from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Session, choose_files, choose_folder
from tdt_app.ui.sources.adding import add_feed, add_folder, import_opml
from tdt_app.ui.sources.importing import import_files, import_in_encoding


def fill_menu(menu: QMenu, session: Session, parent: QWidget) -> None:
    def import_folder() -> None:
        if folder := choose_folder(parent, tr("Import a folder")):
            import_files(session, parent, [folder])

    menu.addAction(tr("Watch a folder…"), lambda: add_folder(session, parent))
    menu.addAction(tr("Follow a feed…"), lambda: add_feed(session, parent))
    menu.addAction(tr("Import files…"), lambda: import_files(session, parent, choose_files(parent, tr("Import files"))))
    menu.addAction(tr("Import a folder…"), import_folder)
    menu.addAction(
        tr("Import files in a named encoding…"),
        lambda: import_in_encoding(session, parent, choose_files(parent, tr("Import files"))),
    )
    menu.addAction(tr("Import feeds from OPML…"), lambda: import_opml(session, parent))


def take(session: Session, parent: QWidget, things: list[Path | str]) -> None:
    """A folder is watched, an address followed, an OPML file subscribed to, and any other file read once."""
    paths = [thing for thing in things if isinstance(thing, Path)]

    def sort_out(folders: list[Path]) -> None:
        lists = [path for path in paths if path.suffix.lower() == ".opml" and path not in folders]
        for folder in folders:
            add_folder(session, parent, folder)
        for path in lists:
            import_opml(session, parent, path)
        for address in (thing for thing in things if isinstance(thing, str)):
            add_feed(session, parent, address)
        import_files(session, parent, [path for path in paths if path not in folders and path not in lists])

    session.read(parent, lambda: [path for path in paths if path.is_dir()], sort_out)
