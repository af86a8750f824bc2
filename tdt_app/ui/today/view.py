"""The Today view joins its parts, and gives them their keys."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea

from tdt_app.language import tr
from tdt_app.project import Query
from tdt_app.ui import report, stories
from tdt_app.ui.kit import Change, Session, View, command, formats
from tdt_app.ui.kit.widgets import ElidedLabel, EmptyState, button, column, frame, header, pages, row
from tdt_app.ui.names.wording import KIND_ICONS, show_name
from tdt_app.ui.today.side import MOST_ROWS, SideCard, alert_line, alert_target, quiet_line
from tdt_app.ui.today.stories import StoryPage

if TYPE_CHECKING:
    from tdt_app.project.names import Name
    from tdt_app.project.today import Alert, Digest, Entry, QuietSource

ABOVE_PAGE, BELOW_PAGE = 12, 2


class TodayView(View):
    pause_ms = 1500

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.page, self.summary = StoryPage(session), ElidedLabel(role="muted")
        dismiss = button(tr("Dismiss all"), lambda: self._dismiss(self.alerts.things), role="link")
        self.alerts = SideCard(tr("Missed alerts"), tr("You have missed none."), dismiss)
        more = button(tr("All names"), partial(session.show_view, "names"), role="link")
        self.names = SideCard(tr("Rising names"), tr("No name is much commoner than usual."), more)
        self.quiet = SideCard(tr("Quiet sources"), tr("No source has gone quiet."))
        self.empty = EmptyState("weather-sunset-up")
        self._lay_out()
        self._add_commands()
        self.page.opened.connect(partial(self._on_current, self._open))
        self.page.topic_opened.connect(self._open_topic)
        self.page.moved.connect(self._keep_in_sight)
        self.alerts.opened.connect(self._open_alert)
        self.names.opened.connect(partial(show_name, session))
        self.quiet.opened.connect(lambda _: session.show_view("sources"))
        session.last_look.changed.connect(self._start_again)

    def refresh(self) -> None:
        project, row = self.session.project, self.session.last_look.row
        if self.session.last_look.is_known:
            self.fetch(lambda: project.today.digest(row), self._show)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.page.fit(self._pages.height() - ABOVE_PAGE - BELOW_PAGE)

    def _lay_out(self) -> None:
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setWidget(frame(column(self.page, margins=(14, ABOVE_PAGE, 6, BELOW_PAGE))))
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        side = frame(column(self.alerts, self.names, self.quiet, None, margins=(4, 12, 14, 12), spacing=10))
        side.setFixedWidth(296)
        self._pages = pages(frame(row((self._scroll, 1), side, spacing=0)), self.empty)
        caught_up = button(tr("I have caught up"), self._catch_up, icon="check-all")
        briefing = button(tr("Write a briefing…"), self._brief, icon="file-document-edit-outline", role="primary")
        self.setLayout(column(header(tr("Today"), (self.summary, 1), caught_up, briefing), (self._pages, 1), spacing=0))
        self.setFocusProxy(self.page)

    def _add_commands(self) -> None:
        for text, by, keys in ((tr("Next story"), 1, "J Down Right"), (tr("Previous story"), -1, "K Up Left")):
            action = command(self.page, text, partial(self.page.step, by), local=True)
            action.setShortcuts([QKeySequence(key) for key in keys.split()])
            action.setAutoRepeat(True)
        for text, key, run in (
            (tr("Go to the story"), "Return", self._open),
            (tr("List the story's reports"), "L", self._list),
            (tr("Mark the story read"), "R", self._mark_read),
            (tr("Track this story as a topic"), "P", lambda e: stories.track_as_topic(self.session, self, e.story.id)),
            (tr("Mute a story"), "M", self._mute),
        ):
            command(self.page, text, partial(self._on_current, run), key, local=True)
        command(self, tr("I have caught up"), self._catch_up, "Shift+R", local=True)
        self.page.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def _start_again(self) -> None:
        self._pause.stop()
        self.invalidate()

    def _show(self, digest: "Digest") -> None:
        """The stories come first. What takes longer to work out follows, each part when it is ready."""
        project, read = self.session.project, partial(self.session.read, self)
        self.session.last_look.note_seen(digest.last_row)
        self.page.show_digest(digest)
        self.summary.setText(
            tr("{documents} since you last looked", documents=formats.documents(digest.arrivals))
            if digest.arrivals
            else tr("Nothing has arrived since you last looked. This is the latest day.") * (digest.last_row >= 0)
        )
        self.empty.say(tr("No documents yet"), tr("Add a folder or a feed, or drop files on this window."))
        self._pages.setCurrentIndex(digest.last_row < 0)
        read(lambda: project.today.news(digest), self.page.show_news, key="news")
        read(lambda: (project.today.alerts.missed(), project.today.quiet_sources()), self._show_side, key="side")
        read(lambda: project.today.rising_names(digest), self._show_names, key="names", lane="job")

    def _show_side(self, found: "tuple[list[Alert], list[QuietSource]]") -> None:
        self.alerts.show_things(found[0], list(map(alert_line, found[0])))
        self.quiet.show_things(found[1], list(map(quiet_line, found[1])))

    def _show_names(self, names: "list[Name]") -> None:
        names = names[:MOST_ROWS]
        self.names.show_things(names, [(KIND_ICONS[n.kind], "muted", n.name, formats.count(n.recent)) for n in names])

    def _keep_in_sight(self, box: QRect) -> None:
        self._scroll.ensureVisible(box.center().x(), box.center().y() + self.page.y(), 0, box.height() // 2 + 50)

    def _on_current(self, run: "Callable[[Entry], object]") -> None:
        if entry := self.page.current:
            run(entry)

    def _open(self, entry: "Entry") -> None:
        self.session.show_view("stories", story=entry.story.id)

    def _list(self, entry: "Entry") -> None:
        self.session.show_view("monitor", query=Query(story=entry.story.id), title=entry.story.title)

    def _open_topic(self, topic: str | None) -> None:
        if digest := self.page.digest:
            query = Query(topic=topic, state="all" if topic else "unrouted", after_row=digest.after_row)
            self.session.show_view("monitor", query=query, title=topic or tr("Outside your topics"))

    def _mark_read(self, entry: "Entry") -> None:
        library, newest = self.session.project.library, self.page.digest.last_row if self.page.digest else -1

        def work() -> None:
            library.mark_read(
                library.ids_of([row for row in library.find(Query(story=entry.story.id)) if row <= newest])
            )

        self.session.write(
            work, Change.MARKS, lambda _: self._start_again(), owner=self, say=tr("Marked the story as read.")
        )
        self.page.step(1)

    def _mute(self, entry: "Entry") -> None:
        work = partial(self.session.project.stories.mute, entry.story.id)
        self.session.write(work, Change.STORIES, lambda _: self._start_again(), owner=self, say=tr("Muted the story."))

    def _open_alert(self, alert: "Alert") -> None:
        self._dismiss([alert])
        view, what = alert_target(alert)
        self.session.show_view(view, **what)

    def _dismiss(self, alerts: list) -> None:
        project = self.session.project
        self.session.write(
            lambda: project.today.alerts.dismiss(alerts), Change.NOTHING, lambda _: self._start_again(), owner=self
        )

    def _catch_up(self) -> None:
        self._dismiss(self.alerts.things)
        self.session.last_look.catch_up()

    def _brief(self) -> None:
        report.write_briefing(self.session, self)
