"""Work in the background: arrivals reach the views, alerts become notifications, and the daily briefing is written."""

from __future__ import annotations

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from tdt_app.language import tr
from tdt_app.ui import preferences
from tdt_app.ui.kit import Change, Session
from tdt_app.ui.kit.runner import Task
from tdt_app.ui.today.side import alert_target, alert_words

if TYPE_CHECKING:
    from tdt_app.document import Decision
    from tdt_app.project.sources import Update
    from tdt_app.project.today import Alert

GATHER_MS = 3000  # arrivals within this time share one notification
BRIEFING_MS = 120_000  # between checks for a due briefing; sources have this long to catch up after opening
LINES = 4


class Watcher(QObject):
    news = Signal(str, str, str, object)  # a title, a few lines, the view that shows it, and what that is to reveal
    recognising = Signal(object)  # the page that text recognition is reading, or None
    _updated = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._arrivals: list[Decision] = []
        self._untold: dict[tuple[str, object], Alert] = {}
        self._failed_on: date | None = None
        self.gathering = QTimer(self, singleShot=True, interval=GATHER_MS)
        self.quiet = QTimer(self, singleShot=True)  # while it runs, alerts are kept but not notified
        self.clock = QTimer(self, interval=BRIEFING_MS)
        self.gathering.timeout.connect(self._check)
        self.quiet.timeout.connect(self._tell)
        self.clock.timeout.connect(self._brief)
        self._updated.connect(self.note)
        self.clock.start()

    def start(self) -> None:
        """Call it off the GUI thread."""
        self._session.project.sources.start(self._updated.emit)

    def note(self, update: Update) -> None:
        if update.recognising or not (update.source or update.decisions or update.problems):
            self.recognising.emit(update.recognising)
        arrivals = Change.DOCUMENTS | Change.STORIES if update.decisions or update.revised else Change.NOTHING
        self._session.changed.emit(Change.SOURCES | arrivals)
        if update.decisions and not update.backlog:
            self._arrivals += update.decisions
            if not self.gathering.isActive():
                self.gathering.start()

    def _check(self) -> None:
        arrivals, self._arrivals, project = self._arrivals, [], self._session.project
        self._session.runner.submit(
            Task(lambda: project.today.alerts.check(arrivals), self._keep, owner=self, lane="job")
        )

    def _keep(self, alerts: list[Alert]) -> None:
        if alerts:
            self._session.changed.emit(Change.SOURCES)
        wanted = [alert for alert in alerts if alert.kind == "arrivals" or preferences.NOTIFY_OF_STORIES.get()]
        self._untold |= {(alert.kind, alert.story or alert.title): alert for alert in wanted}
        if not self.quiet.isActive():
            self._tell()

    def _tell(self) -> None:
        told, self._untold = sorted(self._untold.values(), key=lambda alert: alert.kind, reverse=True)[:LINES], {}
        if told:
            lines = "\n".join(alert_words(alert)[1] for alert in told)
            self.news.emit(alert_words(told[0])[0], lines, *alert_target(told[0]))
            self.quiet.start(preferences.MINUTES_BETWEEN_NOTIFICATIONS.get() * 60_000)

    def _brief(self) -> None:
        session = self._session

        def done(path: Path | None) -> None:
            if path:
                session.say_saved(path, tr("This morning's briefing is {name}.", name=path.name))

        def failed(sentence: str) -> None:
            if self._failed_on != date.today():
                self._failed_on = date.today()
                session.complain(tr("This morning's briefing was not written. {reason}", reason=sentence))

        # Its chart uses matplotlib, which belongs to the chart thread.
        session.read(
            self, lambda: session.project.reports.write_if_due(), done, key="brief", failed=failed, lane="chart"
        )
