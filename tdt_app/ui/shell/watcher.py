"""Monitoring in the background: arrivals reach the views, and a few of them become notifications."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from tdt_app.language import tr
from tdt_app.ui import preferences
from tdt_app.ui.kit import Change, Session, formats

if TYPE_CHECKING:
    from tdt_app.project.sources.types import Update

GATHER_MS = 3000  # what arrives together is told together
LINES = 4


class Watcher(QObject):
    news = Signal(str, str, str)  # a title, a few lines, and the topic to show, or "" for the stories
    _updated = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._caught: dict[str, tuple[int, str]] = {}  # by topic: how many, and the id of the last
        self._grown: set[int] = set()
        self._told: set[int] = set()
        self.quiet = QTimer(self, singleShot=True)  # while it runs, news is only collected
        self.quiet.timeout.connect(self.tell)
        self._updated.connect(self.note)
        session.write(lambda: session.project.sources.start(self._updated.emit), Change.NOTHING)

    def tell(self) -> None:
        caught, grown, project = self._caught, self._grown - self._told, self._session.project
        self._caught, self._grown = {}, set()
        if caught or grown:

            def headlines() -> tuple[dict[int, str], list[str]]:
                breaking: dict[int, str] = {}
                lines = [
                    f"{topic} ({formats.count(count)}): {project.library.get(last).title}"
                    for topic, (count, last) in list(caught.items())[:LINES]
                ]
                return breaking, lines

            self._session.read(
                self, headlines, lambda found: self._announce(*found, next(iter(caught), "")), failed=lambda _: None
            )

    def _announce(self, breaking: dict[int, str], lines: list[str], topic: str) -> None:
        self._told.update(breaking)
        if breaking or lines:
            title = tr("Breaking story") if breaking else tr("New in your topics")
            self.news.emit(title, "\n".join([*breaking.values(), *lines][:LINES]), "" if breaking else topic)
            self.quiet.start(preferences.MINUTES_BETWEEN_NOTIFICATIONS.get() * 60_000)

    def note(self, update: Update) -> None:
        self._session.changed.emit(
            Change.SOURCES | (Change.DOCUMENTS | Change.STORIES if update.decisions else Change.NOTHING)
        )
        if update.backlog or not update.decisions:
            return
        wanted = {topic.name for topic in self._session.topics if topic.notify and not topic.muted}
        for decision in update.decisions:
            for topic in wanted.intersection(decision.topics):
                self._caught[topic] = self._caught.get(topic, (0, ""))[0] + 1, decision.id
        if preferences.NOTIFY_OF_STORIES.get():
            self._grown.update(decision.story for decision in update.decisions if decision.story is not None)
        if not self.quiet.isActive():
            self.quiet.start(GATHER_MS)
