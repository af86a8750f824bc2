"""The Monitor joins its parts: the sidebar, the list, the live chart and the reader."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from tdt_app.language import tr
from tdt_app.project import Query, Topic
from tdt_app.project.routing.explaining import Doubt
from tdt_app.ui import sources
from tdt_app.ui.kit import Change, Session, View, formats
from tdt_app.ui.kit.widgets import column, icon_button, splitter
from tdt_app.ui.monitor import places
from tdt_app.ui.monitor.advice import AdviceStrip
from tdt_app.ui.monitor.commands import MonitorCommands
from tdt_app.ui.monitor.corrections import Corrections
from tdt_app.ui.monitor.entries import SidebarContents, SidebarEntry, overview
from tdt_app.ui.monitor.first_steps import FirstSteps
from tdt_app.ui.monitor.listing import Listing
from tdt_app.ui.monitor.places import Place
from tdt_app.ui.monitor.reading_pane import ReadingPane
from tdt_app.ui.monitor.search import keep_search
from tdt_app.ui.monitor.sidebar import Sidebar
from tdt_app.ui.quality.live import LiveChart
from tdt_app.ui.quality.spot_check import SpotCheck
from tdt_app.ui.reader import Reader
from tdt_app.ui.topics.menu import fill_topic_menu
from tdt_app.ui.topics.new_topic import NewTopic

SUGGESTIONS = 10
DOUBTS = 30


class MonitorView(View):
    pause_ms = 400

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.overview = SidebarContents([], {}, 0, [])
        self.sidebar, self.listing, self.reader = Sidebar(session), Listing(session), Reader(session)
        self.documents, self.chart = self.listing.documents, LiveChart(session)
        self.spot_check = SpotCheck(session, lambda: self.documents.topic)
        self.corrections = Corrections(session, self.documents)
        self.advice = AdviceStrip(self.corrections)
        self.commands = MonitorCommands(self, self.listing, self.corrections, self.reader)
        self.reading = ReadingPane(self.reader, self.commands)
        self.steps = FirstSteps(self.offer_sources, self.new_topic, self._suggest_for_any)
        self.home = self.listing.place  # where Back leads
        self._steps_wanted = True
        self.chart.is_held = True  # matplotlib takes a second to load, and the list comes first
        self._lay_out()
        self._connect()
        session.read(self, lambda: session.project.library.recall("steps", True), self._want_steps, lane="quick")
        self.go(self.home)

    @property
    def topic(self) -> Topic | None:
        """The topic whose documents or suggestions are listed, if any."""
        kind, number = self.listing.place.key
        return next((t for t in self.session.topics if t.id == number and kind in ("topic", "suggestions")), None)

    def refresh(self) -> None:
        project, row = self.session.project, self.session.last_look.row
        self.fetch(lambda: overview(project, row), self._show_overview)

    def reveal(
        self,
        ids: list[str] | None = None,
        title: str = "",
        topic: str = "",
        suggestions: str = "",
        query: Query | None = None,
    ) -> None:
        project = self.session.project
        if query is not None:
            self.visit(places.found(title, query))
        elif ids is not None:
            self.session.read(self, lambda: places.chosen(title, project.library.rows_of(ids)), self.visit)
        else:
            self.session.read(
                self, lambda: project.topics[topic or suggestions], self.suggest if suggestions else self._go_to_topic
            )

    def go(self, place: Place) -> None:
        """List a place from the sidebar, and make it the one that Back returns to."""
        self.home = place
        self.sidebar.mark(place.key)
        self.visit(place, open_first=False)

    def visit(self, place: Place, open_first: bool = True) -> None:
        """List any place, leaving the sidebar's selection as it is."""
        self.corrections.doubted = {}
        self.listing.go(place, open_first)
        self._follow_place()
        if not self.sidebar.hasFocus():
            self.listing.setFocus()

    def back(self) -> None:
        if self.reader.note.hasFocus():
            self.listing.setFocus()
        elif self.listing.search.is_active:
            self.visit(self.listing.place, open_first=False)
        elif self.listing.place != self.home:
            self.go(self.home)
        else:
            self.listing.setFocus()

    def start_search(self) -> None:
        self.listing.search.field.setFocus()
        self.listing.search.field.selectAll()

    def new_topic(self, as_examples: bool = False) -> None:
        rows = self.documents.selected_keys()
        NewTopic(self.session, self, rows, as_examples or len(rows) > 1, self.suggest).open()

    def suggest(self, topic: Topic) -> None:
        project = self.session.project

        def show(rows: list[int]) -> None:
            if self.home.key == ("topic", topic.id):  # unless the analyst has gone elsewhere meanwhile
                self.visit(places.suggestions(topic, rows))

        if self.home.key != ("topic", topic.id):
            self._go_to_topic(topic)
        self.session.read(
            self, lambda: project.library.rows_of(project.review_queue(topic.name, SUGGESTIONS)), show, key="visit"
        )

    def check_labels(self) -> None:
        def show(doubts: list[Doubt]) -> None:
            self.visit(places.doubted([doubt.row for doubt in doubts]))
            self.corrections.doubted = {doubt.row: doubt for doubt in reversed(doubts)}

        self.session.job(tr("Checking labels"), lambda _: self.session.project.routing.doubts(DOUBTS), show, owner=self)

    def search_by_meaning(self) -> None:
        project, search = self.session.project, self.listing.search
        if sentence := search.field.text().strip():
            within, title = search.chosen_in(self.listing.place.query), tr("Like “{sentence}”", sentence=sentence)
            self.session.job(
                tr("Search by meaning"),
                lambda progress: project.search.by_meaning(sentence, within, progress=progress),
                lambda rows: self.visit(places.chosen(title, rows)),
                owner=self,
            )

    def list_story(self) -> None:
        if current := self.documents.current:
            self.visit(places.of_story(current.story, current.headline))

    def offer_sources(self) -> None:
        self.pop_up(SidebarEntry(("heading", "sources"), ""), QCursor.pos())

    def pop_up(self, entry: SidebarEntry, point: QPoint) -> None:
        """The menu of an entry in the sidebar."""
        menu, session = QMenu(self), self.session
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if place := entry.place:
            menu.addAction(tr("Mark all read"), lambda: self.corrections.mark_all_read(place.query))
            menu.addSeparator()
        if entry.key == ("heading", "sources"):
            sources.fill_menu(menu, session, self)
        elif entry.key == ("heading", "topics"):
            menu.addAction(tr("New topic…"), self.new_topic)
        elif entry.kind == "topic" and (topic := session.topic(entry.title)):
            fill_topic_menu(menu, session, self, topic)
        elif (source := entry.source) is not None:
            menu.addAction(tr("Source settings…"), lambda: sources.edit_source(session, self, source))
        elif entry.kind == "search":
            menu.addAction(tr("Forget this search"), lambda: self._forget_search(entry.title))
        menu.popup(point)

    def _forget_search(self, name: str) -> None:
        keep_search(self.session, name, None)
        self.go(places.everything())

    def _lay_out(self) -> None:
        self.listing.strips.addWidget(self.advice)
        self.listing.tools.addWidget(icon_button("account-search-outline", tr("Names in this list"), self._show_names))
        self.listing.tools.addWidget(
            icon_button("check-all", self.commands.all_read.text(), self.commands.all_read.trigger)
        )
        middle = splitter("chart", (self.listing, 540), (self.chart, 124), vertical=True)
        middle.setStretchFactor(0, 1)
        panes = splitter("panes", (self.sidebar, 226), (middle, 526), (self.reading, 456))
        panes.setStretchFactor(1, 1)
        panes.setStretchFactor(2, 1)
        self.sidebar.setMinimumWidth(170)
        self.setLayout(column(self.steps, (panes, 1), self.spot_check, spacing=0))
        self.setFocusProxy(self.listing)
        self.documents.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)

    def _connect(self) -> None:
        self.sidebar.chosen.connect(self._choose)
        self.sidebar.menu_wanted.connect(self.pop_up)
        self.sidebar.dropped_on.connect(self.corrections.add_to)
        self.documents.moved_to.connect(self._open_current)
        self.documents.activated.connect(self.list_story)
        self.documents.contents.loaded.connect(self._offer_answers)
        self.documents.customContextMenuRequested.connect(
            lambda at: self.reading.menu.popup(self.documents.mapToGlobal(at))
        )
        self.reader.document_wanted.connect(lambda id: self.reveal([id], tr("Related document")))
        self.listing.listed.connect(self._release_chart, Qt.ConnectionType.SingleShotConnection)
        self.listing.offers.meaning_wanted.connect(self.search_by_meaning)
        self.advice.back_wanted.connect(self.back)
        self.advice.suggestions_wanted.connect(self.suggest)
        self.commands.topic_wanted.connect(lambda: self.new_topic(as_examples=True))
        self.commands.story_wanted.connect(self.list_story)
        self.commands.search_wanted.connect(self.start_search)
        self.commands.meaning_wanted.connect(self.search_by_meaning)
        self.commands.back_wanted.connect(self.back)
        self.steps.dismissed.connect(self._dismiss_steps)
        self.session.last_look.changed.connect(self.invalidate)
        self.session.topics_changed.connect(self._follow_topics)

    def _show_names(self) -> None:
        title = formats.dotted(self.listing.place.title, self.listing.search.field.text().strip())
        self.session.show_view("names", query=self.listing.query, title=title)

    def _release_chart(self) -> None:
        self.chart.is_held = False
        self.chart.invalidate()

    def _choose(self, entry: SidebarEntry) -> None:
        if entry.place:
            self.go(entry.place)
        elif entry.key == ("heading", "topics"):
            self.new_topic()
        elif entry.key == ("heading", "sources"):
            self.offer_sources()
        else:
            self.session.show_view("sources", problems=True)

    def _suggest_for_any(self) -> None:
        if topics := self.session.topics:
            self.suggest(self.topic or topics[-1])

    def _go_to_topic(self, topic: Topic) -> None:
        self.go(places.of_topic(topic))

    def _open_current(self) -> None:
        current = self.documents.current
        topic = current and self.corrections.topic_in_question(current)
        asked = self.corrections.in_question(current) if current else []
        self.reader.show_document(
            current.id if current else None, topic or next(iter(asked), None), self.listing.query.text
        )
        if current:
            self.corrections.note_seen(current)
            if following := self.documents.contents.at(self.documents.currentIndex().row() + 1):
                self.reader.prepare(following.id, self.listing.query.text)
        self._offer_answers()

    def _offer_answers(self) -> None:
        current = self.documents.current
        self.reading.offer(current, self.corrections.in_question(current) if current else [])
        self._advise()

    def _show_overview(self, seen: SidebarContents) -> None:
        self.overview = seen
        self.sidebar.show_entries(seen.entries)
        self.listing.search.offer_sources(seen.sources)
        self.documents.provisional = {name for name, summary in seen.summaries.items() if summary.provisional}
        self.documents.update_changed()
        self.steps.setVisible(self._steps_wanted and self.steps.show_progress(seen))
        now = next((entry.place for entry in seen.entries if entry.key == self.home.key), None)
        if now and now != self.home:  # a renamed topic, or a later "last look"
            if self.listing.place == self.home:
                self.listing.rename(now)
            self.home = now
        self._follow_place()

    def _follow_topics(self) -> None:
        kind, number = self.home.key
        if kind == "topic" and all(topic.id != number for topic in self.session.topics):
            self.go(places.everything())
        elif self.listing.place.kind == "topic" and self.topic and self.topic.name != self.home.title:
            self.home = places.of_topic(self.topic)
            self.listing.rename(self.home)
        self._follow_place()

    def _follow_place(self) -> None:
        topic = self.topic
        self.documents.topic = topic.name if topic else None
        self.chart.set_topic(self.documents.topic)
        self.chart.setVisible(bool(self.session.topics))
        self._advise()

    def _advise(self) -> None:
        topic = self.topic
        summary = self.overview.summaries.get(topic.name) if topic else None
        self.advice.follow(self.listing.place, self.home, topic, summary)

    def _want_steps(self, wanted: bool) -> None:
        self._steps_wanted = wanted
        self.invalidate()

    def _dismiss_steps(self) -> None:
        self._want_steps(False)
        self.session.write(lambda: self.session.project.library.remember("steps", False), Change.NOTHING)
