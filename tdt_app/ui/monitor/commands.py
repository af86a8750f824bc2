"""The Monitor's commands, declared once for its keys, its menus, its buttons and the sheet of shortcuts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from tdt_app.language import tr
from tdt_app.project import Row
from tdt_app.ui import stories
from tdt_app.ui.kit import command
from tdt_app.ui.monitor.entries import NUMBERED
from tdt_app.ui.topics.chooser import TopicChooser

if TYPE_CHECKING:
    from tdt_app.ui.monitor.view import MonitorView


class Commands:
    def __init__(self, view: MonitorView) -> None:
        self._view = view
        documents, correct, reader, add = view.documents, view.corrections, view.reader, self._add
        session = view.session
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
            add(tr("New topic from the selection…"), "Shift+T", lambda: view.new_topic(as_examples=True)),
            add(
                tr("Track this story as a topic"),
                "P",
                self._on_current(lambda row: stories.track_as_topic(session, view, row.story)),
            ),
        ]
        self.reading = [
            self.star,
            add(tr("Mark read or unread"), "U", correct.toggle_read),
            add(tr("Mark the story read"), "R", correct.mark_story_read),
            add(tr("Write a note"), "W", reader.edit_note),
            add(tr("Find in the document"), "Ctrl+Shift+F", reader.finder.start),
            self.original,
            add(tr("List the story's reports"), "L", view.list_story),
            add(
                tr("Go to the story"), "G", self._on_current(lambda row: session.show_view("stories", story=row.story))
            ),
            add(
                tr("More like this"),
                "F",
                self._on_current(lambda row: stories.show_similar(session, view, row.id)),
            ),
            add(
                tr("Compare with the first copy"),
                "D",
                self._on_current(lambda row: stories.show_differences(session, view, row.id)),
            ),
        ]
        self.delete = add(tr("Delete…"), "Del", correct.delete)
        self.all_read = add(tr("Mark all read"), "Shift+R", lambda: correct.mark_all_read(view.listing.query))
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
        search, back = add(tr("Search"), "/", view.start_search), add(tr("Back"), "Esc", view.back)
        meaning = add(tr("Search by meaning"), "Ctrl+Return", view.search_by_meaning)
        self.moving = [*repeating, search, meaning, back, self.all_read]
        for place in range(NUMBERED):
            add("", str(place + 1), partial(self._toggle_topic, place))

    def fill(self, menu: QMenu) -> None:
        for group in (self.correcting, self.reading, [self.delete]):
            menu.addActions(group)
            menu.addSeparator()

    def _add(self, text: str, key: str, run: Callable[[], object]) -> QAction:
        return command(self._view, text, run, key, local=True)

    def _on_current(self, run: Callable[[Row], object]) -> Callable[[], object]:
        return lambda: (current := self._view.documents.current) and run(current)

    def _choose(self, title: str, then: Callable[[str], object]) -> None:
        if self._view.documents.selected_keys():
            TopicChooser(self._view.session, self._view, title, then).open()

    def _toggle_topic(self, place: int) -> None:
        if place < len(topics := self._view.session.topics):
            self._view.corrections.toggle(topics[place].name)
