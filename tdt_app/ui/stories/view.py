"""The Stories view: what is breaking, and each story in full."""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView

from tdt_app.errors import InputError, NotFoundError
from tdt_app.language import tr
from tdt_app.ui.kit import Change, Choice, Session, Table, TopicPicker, View, command, dot, formats, icon, search_field
from tdt_app.ui.kit.widgets import EmptyState, button, column, frame, header, pages, row, set_role, splitter, tooltip
from tdt_app.ui.stories.detail import StoryDetail
from tdt_app.ui.stories.dialogs import StoryChooser

if TYPE_CHECKING:
    from tdt_app.project import Project
    from tdt_app.project.stories import Account, Story
    from tdt_app.project.trends import Volume

_PAGE = 100


class StoriesView(View):
    watches = Change.DOCUMENTS | Change.STORIES | Change.DECISIONS
    pause_ms = 1000
    reading_seconds = 2.0  # a story that is passed over more quickly has not been read

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._limit = _PAGE
        self._open: int | None = None  # the story on the right, which the list need not hold
        self._listed: list[int] = []
        self._on_show: Account | None = None
        self._shown_at = 0.0
        session.closing.connect(self._note_reading)
        orders = {
            "breaking": tr("Breaking now"),
            "latest": tr("Latest"),
            "largest": tr("Largest"),
            "muted": tr("Muted"),
        }
        self.order = Choice(tr("Order"), orders)
        self.order.currentIndexChanged.connect(self._start_over)
        self.picker = TopicPicker(session, tr("All topics"))
        self.picker.picked.connect(self._start_over)
        self.search = search_field(tr("Search stories"))
        self.search.setFixedWidth(260)
        self.search.textChanged.connect(self._start_over)

        columns = [tr("Story"), tr("Unread"), tr("Documents"), tr("Outlets"), tr("Latest")]
        self.table = Table(tr("Stories"), columns, numeric=(1, 2, 3, 4))
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        set_role(self.table, "flush")
        self.table.chosen.connect(self._open_story)
        self.detail = StoryDetail(session)
        self.table.opened.connect(partial(self._on_open_story, self.detail.read_all))
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for name, key, act in (
            (tr("Track as a topic"), "P", self.detail.track),
            (tr("Rename…"), "F2", self.detail.rename),
            (tr("Merge…"), "G", self._merge),
            (tr("Mute or unmute"), "M", self.detail.toggle_mute),
        ):
            command(self.table, name, partial(self._on_open_story, act), key, local=True)
        self.more = button(tr("Show more"), self._show_more, role="link")
        merge = button(tr("Merge…"), partial(self._on_open_story, self._merge), icon="call-merge")
        footer = frame(row(merge, None, self.more, margins=(12, 8, 12, 8)), "footer")
        self.empty = EmptyState("timeline-text-outline")
        listing = frame(column((self.table, 1), footer, spacing=0), "surface")
        self.pages = pages(self.empty, splitter("stories", (listing, 590), (self.detail, 620)))
        top = header(tr("Stories"), self.order, self.picker, None, self.search)
        self.setLayout(column(top, (self.pages, 1), spacing=0))

    def reveal(self, story: int | None = None) -> None:
        if story is not None:
            self._open_story(story)

    def refresh(self) -> None:
        order, stories = self.order.value, self.session.project.stories
        ranked = partial(stories.ranked, "latest" if order == "muted" else order, self._limit, muted=order == "muted")
        text, topic = self.search.text(), self.picker.topic

        def work() -> list["Story"]:
            try:
                return ranked(text=text, topic=topic)
            except (InputError, NotFoundError):  # a search half typed, or a topic just deleted
                return []

        self.fetch(work, self._show_list)

    def showEvent(self, event: QShowEvent) -> None:
        self._shown_at = time.monotonic()
        super().showEvent(event)
        if self._on_show is None and self._open is not None:
            self._open_story(self._open)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # minimising the window is not leaving the story
            self._note_reading()
        super().hideEvent(event)

    def _note_reading(self) -> None:
        """On leaving a story that was in sight for long enough. Until then, what is new in it stays marked."""
        account, self._on_show, stories = self._on_show, None, self.session.project.stories
        if account and account.story.unread != 0 and time.monotonic() - self._shown_at >= self.reading_seconds:
            # It fails only if the story has gone or the project is read-only, and then there is nothing to keep.
            work = partial(stories.mark_read, account.story.id, account.last_row)
            self.session.write(work, Change.STORIES, failed=lambda _: None)

    def _start_over(self) -> None:
        self._limit, self._open = _PAGE, None
        self.refresh()

    def _show_more(self) -> None:
        self._limit += self._limit
        self.refresh()

    def _show_list(self, stories: list["Story"]) -> None:
        self._listed = [story.id for story in stories]
        cells = [
            (
                s.title or tr("(no text)"),
                f"+{formats.count(s.unread)}" if s.unread else "",
                *map(formats.count, (s.documents, s.sources)),
                formats.short_date(s.latest),
            )
            for s in stories
        ]
        for story, item in zip(stories, self.table.set_rows(cells, self._listed), strict=True):
            item.setIcon(0, icon("trending-up", "warning") if story.is_growing else dot("transparent"))
            if story.topics:
                item.setIcon(1, dot(self.session.colour(story.topics[0])))
                item.setToolTip(1, tooltip(tr("Tracked in: {topics}", topics=formats.some(story.topics))))
        self.more.setVisible(len(stories) == self._limit)
        if self._open is None:
            self._open = next(iter(self._listed), None)
        self._open_story(self._open)

    def _open_story(self, story: int | None) -> None:
        self._open = story
        self.session.read(
            self, partial(_read, self.session.project, story), partial(self._show_story, story), key="story"
        )

    def _show_story(self, asked: int | None, read: "tuple[Account, Volume] | None") -> None:
        if asked != self._open:
            return
        if read:
            self._open = read[0].story.id
            if not self._on_show or self._on_show.story.id != self._open:
                self._note_reading()
                self._shown_at = time.monotonic()
            self._on_show = read[0] if self.isVisible() else None
            self.detail.show_story(*read)
            if self.table.current_key() != self._open:
                with QSignalBlocker(self.table):
                    self.table.setCurrentIndex(self.table.rootIndex())
                    self.table.choose(self._open)
        elif others := [story for story in self._listed if story != asked]:
            self._listed = others
            self._open_story(others[0])
            return
        elif self.search.text() or self.picker.topic or self.order.value == "muted":
            self.empty.say(tr("No story matches"), tr("Try another search, topic or list."))
        else:
            self.empty.say(
                tr("No stories yet"), tr("Add a folder or a feed. Reports of one event gather by themselves.")
            )
        self.pages.setCurrentIndex(bool(read))

    def _on_open_story(self, act: Callable[[], None], *_: object) -> None:
        """Does nothing while another story is loading, or the wrong one would be changed."""
        if self.pages.currentIndex() and self.detail.story.id == self._open:
            act()

    def _merge(self) -> None:
        """The stories selected; or if that is only one, it and another to be chosen."""
        stories, chosen = self.session.project.stories, self.table.selected_keys()

        def apply(ids: list[int]) -> None:
            said = tr("Merged the stories.")
            self.session.write(lambda: stories.merge(ids), Change.STORIES, self._open_story, owner=self, say=said)

        if len(chosen) > 1:
            apply(sorted(chosen))
        else:
            story = self.detail.story.id
            StoryChooser(self.session, self, tr("Merge stories"), [story], lambda into: apply([into, story])).open()


def _read(project: "Project", story: int | None) -> "tuple[Account, Volume] | None":
    try:
        return None if story is None else (project.stories.account(story), project.trends.volume(story=story))
    except NotFoundError:  # its documents were deleted, or the split that made it was undone
        return None
