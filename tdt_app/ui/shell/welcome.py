"""The page with no project open."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from tdt_app.language import tr
from tdt_app.ui import preferences
from tdt_app.ui.kit import Table, icon, icons
from tdt_app.ui.kit.widgets import card, column, frame, label, picture, row


class Welcome(QWidget):
    new_wanted = Signal()
    archive_wanted = Signal()
    open_wanted = Signal()
    demo_wanted = Signal()
    recent_wanted = Signal(object)  # a Path

    def __init__(self) -> None:
        super().__init__()
        logo = QLabel()
        logo.setPixmap(icons.application_icon().pixmap(60))
        name = column(
            label("TDT", "figure"),
            label(tr("Track topics and find new stories, on your own computer."), "muted"),
            spacing=2,
        )
        choices = (
            (
                "plus-box-outline",
                tr("New project"),
                tr("Add a folder or feed, name what you care about, and confirm a few suggestions."),
                self.new_wanted,
            ),
            (
                "archive-search-outline",
                tr("Review an archive"),
                tr("Find everything on a subject in a pile of files, and prove that little was missed."),
                self.archive_wanted,
            ),
            (
                "play-circle-outline",
                tr("Try the demo"),
                tr("Watch a fictional sample stream in, in English and Chinese. It needs no network."),
                self.demo_wanted,
            ),
            (
                "folder-open-outline",
                tr("Open a project"),
                tr("A project is one .tdt file: its documents, topics and labels."),
                self.open_wanted,
            ),
        )
        tiles = row(spacing=14)
        for glyph, title, advice, signal in choices:
            tile = _tile(glyph, title, advice)
            tile.clicked.connect(signal)
            tiles.addWidget(tile)
        hint = label(tr("You can also drop files, a folder, an OPML file or a feed's address on this window."), "muted")
        page = column(None, row(logo, name, None, spacing=16), tiles, *self._recent(), hint, None, spacing=22)
        middle = frame(page)
        middle.setFixedWidth(920)
        self.setLayout(row(None, middle, None, margins=16))

    def _recent(self) -> list[QWidget]:
        paths = [Path(name) for name in preferences.RECENT_PROJECTS.get()]
        if not paths:
            return []
        self.recent = Table(tr("Recent projects"), 2, stretch=1)
        self.recent.setFixedHeight(28 * min(len(paths), 6) + 4)
        self.recent.setCursor(Qt.CursorShape.PointingHandCursor)
        for item in self.recent.set_rows([[f"{path.stem}    ", str(path.parent)] for path in paths], paths):
            item.setIcon(0, icon("file-document-outline"))
        self.recent.opened.connect(self.recent_wanted)
        self.recent.itemClicked.connect(lambda item: self.recent_wanted.emit(self.recent.key_of(item)))
        return [card(tr("Recent projects"), self.recent)]


def _tile(glyph: str, title: str, advice: str) -> QPushButton:
    tile = QPushButton()
    tile.setObjectName("tile")
    tile.setAccessibleName(title)
    tile.setAccessibleDescription(advice)
    tile.setCursor(Qt.CursorShape.PointingHandCursor)
    parts = picture(glyph, 30, "accent"), label(title, "heading"), label(advice, "muted", wrap=True)
    tile.setLayout(column(*parts, None, margins=18))
    return tile
