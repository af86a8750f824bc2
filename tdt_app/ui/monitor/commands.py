"""The Monitor's commands, declared once for its keys, its menus, its buttons and the sheet of shortcuts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from tdt_app.language import tr
from tdt_app.project import Row
from tdt_app.ui import stories
from tdt_app.ui.kit import command
from tdt_app.ui.monitor.corrections import Corrections
from tdt_app.ui.monitor.entries import NUMBERED
from tdt_app.ui.monitor.listing import Listing
from tdt_app.ui.reader import Reader
from tdt_app.ui.topics.chooser import TopicChooser


class MonitorCommands(QObject):
    """Their keys work while the focus is inside `scope`."""

    topic_wanted = Signal()  # a new one, from the selection
    story_wanted = Signal()
    search_wanted = Signal()
    meaning_wanted = Signal()
    back_wanted = Signal()

    def __init__(self, scope: QWidget, listing: Listing, correct: Corrections, reader: Reader) -> None:
        super().__init__(scope)
        session, documents, add = listing.session, listing.documents, self._add
        self._scope, self._session, self._documents, self._correct = scope, session, documents, correct
        self.accept = add(tr("Accept"), "Y", lambda: correct.answer(True))
        self.reject = add(tr("Reject"), "N", lambda: correct.answer(False))
        self.add_to = add(tr("Add to a topic…"), "T", lambda: self._choose(tr("Add to a topic"), correct.add_to))
        self.star = add(tr("Star"), "S", correct.toggle_star)
        self.original = add(tr("Open the original"), "O", reader.open_original)
        self.correcting = [
            self.accept,
            self.reject,
            self.add_to,
            add(tr("Move to a topic…"), "M", lambda: self._choose(tr("Move to a topic"), correct.move_to)),
            add(tr("In none of my topics"), "0", correct.none_of_mine),
            add(tr("Clear my labels"), "C", correct.clear_labels),
            add(tr("New topic from the selection…"), "Shift+T", self.topic_wanted.emit),
            add(
                tr("Track this story as a topic"),
                "P",
                self._on_current(lambda row: stories.track_as_topic(session, scope, row.story)),
            ),
        ]
        self.reading = [
            self.star,
            add(tr("Mark read or unread"), "U", correct.toggle_read),
            add(tr("Mark the story read"), "R", correct.mark_story_read),
            add(tr("Write a note"), "W", reader.edit_note),
            add(tr("Find in the document"), "Ctrl+Shift+F", reader.finder.start),
            self.original,
            add(tr("List the story's reports"), "L", self.story_wanted.emit),
            add(
                tr("Go to the story"), "G", self._on_current(lambda row: session.show_view("stories", story=row.story))
            ),
            add(
                tr("More like this"),
                "F",
                self._on_current(lambda row: stories.show_similar(session, scope, row.id)),
            ),
            add(
                tr("Compare with the first copy"),
                "D",
                self._on_current(lambda row: stories.show_differences(session, scope, row.id)),
            ),
        ]
        self.delete = add(tr("Delete…"), "Del", correct.delete)
        self.all_read = add(tr("Mark all read"), "Shift+R", lambda: correct.mark_all_read(listing.query))
        repeating = [
            add(tr("Next document"), "J", lambda: documents.step(1)),
            add(tr("Previous document"), "K", lambda: documents.step(-1)),
            add(tr("Select the next too"), "Shift+J", lambda: documents.step(1, extend=True)),
            add(tr("Select the previous too"), "Shift+K", lambda: documents.step(-1, extend=True)),
            add(tr("Scroll the text"), "Space", reader.page.turn),
            add(tr("Next hit"), "]", lambda: reader.finder.step(1)),
            add(tr("Previous hit"), "[", lambda: reader.finder.step(-1)),
        ]
        for action in repeating:
            action.setAutoRepeat(True)
        search, back = add(tr("Search"), "/", self.search_wanted.emit), add(tr("Back"), "Esc", self.back_wanted.emit)
        meaning = add(tr("Search by meaning"), "Ctrl+Return", self.meaning_wanted.emit)
        self.moving = [*repeating, search, meaning, back, self.all_read]
        for place in range(NUMBERED):
            add("", str(place + 1), partial(self._toggle_topic, place))

    def fill(self, menu: QMenu) -> None:
        for group in (self.correcting, self.reading, [self.delete]):
            menu.addActions(group)
            menu.addSeparator()

    def _add(self, text: str, key: str, run: Callable[[], object]) -> QAction:
        return command(self._scope, text, run, key, local=True)

    def _on_current(self, run: Callable[[Row], object]) -> Callable[[], object]:
        return lambda: (current := self._documents.current) and run(current)

    def _choose(self, title: str, then: Callable[[str], object]) -> None:
        if self._documents.selected_keys():
            TopicChooser(self._session, self._scope, title, then).open()

    def _toggle_topic(self, place: int) -> None:
        if place < len(topics := self._session.topics):
            self._correct.toggle(topics[place].name)
