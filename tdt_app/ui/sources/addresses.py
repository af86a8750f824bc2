"""Choosing which feeds' addresses may leave the project."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QWidget

from tdt_app.feed_address import without_login
from tdt_app.language import tr
from tdt_app.project.sources import Source
from tdt_app.ui.kit import Dialog, Session, Table
from tdt_app.ui.kit.widgets import button, column, label, row, tooltip


class AddressTicks(QWidget):
    """It stays hidden in a project with no feed. With `tick_plain`, addresses that can hold no key start ticked."""

    def __init__(self, session: Session, tick_plain: bool = False) -> None:
        super().__init__()
        self._tick_plain = tick_plain
        self.table = Table(tr("Feeds' addresses"), [tr("Name"), tr("Address")], stretch=1)
        self.table.setMinimumHeight(170)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
        self.table.setColumnWidth(0, 200)
        advice = tr("Tick the addresses to pass on. An address can hold a key that lets others read as you.")
        heading = row((label(advice, wrap=True), 1), button(tr("Tick all"), self._tick_all))
        self.setLayout(column(heading, (self.table, 1), margins=(0, 10, 0, 0), spacing=8))
        self.hide()
        sources = session.project.sources

        def read() -> list[tuple[Source, str]]:
            return [(each, address) for each in sources if (address := sources.address(each.id))]

        session.read(self, read, self._offer)

    def ticked(self) -> list[int]:
        items = map(self.table.topLevelItem, range(self.table.topLevelItemCount()))
        return [self.table.key_of(item) for item in items if item and item.checkState(0) == Qt.CheckState.Checked]

    def _offer(self, feeds: list[tuple[Source, str]]) -> None:
        cells = [[feed.name, without_login(address)] for feed, address in feeds]
        for item, (feed, _) in zip(self.table.set_rows(cells, [feed.id for feed, _ in feeds]), feeds, strict=True):
            is_ticked = self._tick_plain and not feed.has_credentials
            item.setCheckState(0, Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
            item.setToolTip(0, tooltip(feed.name))
        self.setVisible(bool(feeds))

    def _tick_all(self) -> None:
        for item in filter(None, map(self.table.topLevelItem, range(self.table.topLevelItemCount()))):
            item.setCheckState(0, Qt.CheckState.Checked)


class AddressesDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, then: Callable[[list[int]], object]) -> None:
        super().__init__(parent, tr("Export feeds as OPML"), tr("Save the list…"), width=680)
        self._then = then
        self.addresses = AddressTicks(session, tick_plain=True)
        self.body.addWidget(self.addresses)

    def submit(self) -> None:
        self.accept()
        self._then(self.addresses.ticked())
