"""Adding a folder, a feed, or a list of feeds."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Change, Dialog, Session, Table, choose_file, choose_folder, choose_save_path, form, formats
from tdt_app.ui.kit.widgets import label
from tdt_app.ui.sources.addresses import AddressesDialog
from tdt_app.ui.sources.settings import SourceOptions


def add_folder(session: Session, parent: QWidget, path: Path | None = None) -> None:
    if folder := path or choose_folder(parent, tr("Watch a folder")):
        say = tr("Watching {name}.", name=folder.name)
        session.write(lambda: session.project.sources.add(folder, paused=False), Change.SOURCES, say=say)


def add_feed(session: Session, parent: QWidget, url: str = "") -> None:
    dialog = FeedDialog(session, parent, url)
    dialog.open()
    if url:
        dialog.submit()


def import_opml(session: Session, parent: QWidget, path: Path | None = None) -> None:
    def report(counts: tuple[int, int]) -> None:
        said = tr("Feeds added: {count}.", count=counts[0])
        session.say(f"{said} {tr('Without a usable address: {count}.', count=counts[1])}" if counts[1] else said)

    if file := path or choose_file(parent, tr("Import feeds from OPML"), "OPML (*.opml *.xml)"):
        session.write(lambda: session.project.sources.import_opml(file), Change.SOURCES, report)


def export_opml(session: Session, parent: QWidget) -> None:
    def save(addresses: list[int]) -> None:
        if path := choose_save_path(parent, tr("Export feeds as OPML"), session.project.path.stem, {".opml": "OPML"}):
            session.write(
                lambda: session.project.sources.export_opml(path, addresses),
                Change.NOTHING,
                lambda count: session.say_saved(path, tr("Feeds exported: {count}.", count=count)),
            )

    AddressesDialog(session, parent, save).open()


class FeedDialog(Dialog):
    """First finds the feeds at an address, then adds the one chosen."""

    def __init__(self, session: Session, parent: QWidget, url: str) -> None:
        super().__init__(parent, tr("Follow a feed"), tr("Find feeds"), width=560)
        self._session = session
        self.address = QLineEdit(url, placeholderText=tr("A site's address, or a feed's"))
        self.found = Table(tr("Feeds found"), [tr("Feeds found"), tr("Items")], numeric=[1])
        self.found.setFixedHeight(120)
        self.searching = label(tr("Looking for feeds…"), "muted")
        self.options = SourceOptions(session, "feed")
        self._fields = form((tr("Address"), self.address), ("", self.searching), ("", self.found), *self.options.fields)
        self.body.addLayout(self._fields)
        self.body.addStretch(1)
        self.address.textChanged.connect(self._start_over)
        self._start_over()

    def submit(self) -> None:
        session, typed, chosen = self._session, self.address.text(), self.found.current_key()
        self.show_error("")
        self.ok.setEnabled(False)
        if chosen is None:
            self._fields.setRowVisible(self.searching, True)
            session.job(
                tr("Looking for feeds…"),
                lambda _: (typed, session.project.sources.discover(typed)),
                self._offer,
                owner=self,
                failed=self._fail,
            )
            return
        settings = self.options.values()
        session.write(
            lambda: session.project.sources.add(chosen.address, name=chosen.title, paused=False, **settings),
            Change.SOURCES,
            lambda _: self.accept(),
            owner=self,
            say=tr("Watching {name}.", name=chosen.title or chosen.shown),
            failed=self.show_error,
        )

    def _start_over(self) -> None:
        self.found.set_rows([])
        self._fields.setRowVisible(self.found, False)
        self._fields.setRowVisible(self.searching, False)
        self.show_error("")
        self.ok.setText(tr("Find feeds"))
        self.ok.setEnabled(bool(self.address.text().strip()))

    def _fail(self, message: str) -> None:
        self._start_over()
        self.show_error(message)

    def _offer(self, answer: tuple[str, list[Any]]) -> None:
        typed, feeds = answer
        if typed != self.address.text():
            return
        self._start_over()
        if not feeds:
            self.show_error(tr("No feed was found at that address."))
            return
        self.found.set_rows(
            [(f"{feed.title}  {feed.shown}".strip(), formats.count(feed.items)) for feed in feeds], feeds
        )
        self.found.choose(feeds[0])
        self._fields.setRowVisible(self.found, True)
        self.ok.setText(tr("Add feed"))
