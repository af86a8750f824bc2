"""Monitoring in the background: arrivals reach the views, and a few of them become notifications."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from tdt_app.errors import NotFoundError
from tdt_app.language import tr
from tdt_app.ui import preferences
from tdt_app.ui.kit import Change, Session, formats

if TYPE_CHECKING:
    from tdt_app.project import Project
    from tdt_app.project.sources import Update

GATHER_MS = 3000  # what arrives together is told together
LINES = 4


class Item(NamedTuple):
    title: str
    line: str
    view: str
    what: dict[str, object]
    once: Hashable = None  # what has this is told only one time


class Watcher(QObject):
    news = Signal(str, str, str, object)  # a title, a few lines, the view that shows it, and what that is to reveal
    _updated = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._has_arrivals = False
        self._caught: dict[str, tuple[int, str]] = {}  # by topic: how many, and the id of the last
        self._told: set[Hashable] = set()
        self.quiet = QTimer(self, singleShot=True)  # while it runs, news is only collected
        self.quiet.timeout.connect(self._look_for_news)
        self._updated.connect(self.note)

    def start(self) -> None:
        """Call it off the GUI thread."""
        self._session.project.sources.start(self._updated.emit)

    def note(self, update: Update) -> None:
        arrivals = Change.DOCUMENTS | Change.STORIES if update.decisions else Change.NOTHING
        self._session.changed.emit(Change.SOURCES | arrivals)
        if update.backlog or not update.decisions:
            return
        self._has_arrivals = True
        wanted = {topic.name for topic in self._session.topics if topic.notify and not topic.muted}
        for decision in update.decisions:
            for topic in wanted.intersection(decision.topics):
                self._caught[topic] = self._caught.get(topic, (0, ""))[0] + 1, decision.id
        if not self.quiet.isActive():
            self.quiet.start(GATHER_MS)

    def _look_for_news(self) -> None:
        if self._has_arrivals:
            caught, project, of_stories = self._caught, self._session.project, preferences.NOTIFY_OF_STORIES.get()
            self._caught, self._has_arrivals = {}, False
            self._session.read(self, lambda: _items(project, caught, of_stories), self._tell, key="news")

    def _tell(self, items: list[Item]) -> None:
        if fresh := [item for item in items if item.once not in self._told][:LINES]:
            self._told.update(item.once for item in fresh if item.once)
            self.news.emit(fresh[0].title, "\n".join(item.line for item in fresh), fresh[0].view, fresh[0].what)
            self.quiet.start(preferences.MINUTES_BETWEEN_NOTIFICATIONS.get() * 60_000)


def _items(project: Project, caught: dict[str, tuple[int, str]], of_stories: bool) -> list[Item]:
    """The most urgent first."""
    items = []
    if of_stories:
        for story in project.stories.breaking():
            items.append(Item(tr("Breaking story"), story.title, "stories", {"story": story.id}, ("story", story.id)))
        for alert in project.trends.alerts():
            line = tr("{topic}: {documents} in a day", topic=alert.topic, documents=formats.documents(alert.documents))
            items.append(
                Item(tr("A topic is surging"), line, "monitor", {"topic": alert.topic}, (alert.topic, date.today()))
            )
    for topic, (count, last) in caught.items():
        with suppress(NotFoundError):  # deleted meanwhile
            line = f"{topic} ({formats.count(count)}): {project.library.get(last).title}"
            items.append(Item(tr("New in your topics"), line, "monitor", {"topic": topic}))
    return items
