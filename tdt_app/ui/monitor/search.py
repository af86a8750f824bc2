"""The search field, and the row of choices that narrow a list by topic, source, date and state."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from PySide6.QtCore import QDate, QSignalBlocker, Signal
from PySide6.QtWidgets import QFrame

from tdt_app.language import tr
from tdt_app.project import Query
from tdt_app.ui.kit import Change, Choice, Session, TopicPicker, day_field, search_field
from tdt_app.ui.kit.widgets import column, frame, label, row, tooltip
from tdt_app.ui.monitor.places import Place

BETWEEN = -1


class SearchBar(QFrame):
    """The widget is the row of choices. Its `field` is placed separately, in the list's header."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "header")
        self.field = search_field(tr("Search"))
        self.field.setToolTip(
            tooltip(tr("Words, “phrases”, AND, OR, NOT, brackets, and from:, to:, source:, lang:, title:"))
        )
        self.topic = TopicPicker(session, tr("Any topic"))
        self.source = Choice(tr("Source"), {None: tr("Any source")})
        self.source.keep_narrow(8)
        spans = {1: tr("Today"), 7: tr("Last 7 days"), 30: tr("Last 30 days"), BETWEEN: tr("Between…")}
        self.days = Choice(tr("Date"), {None: tr("Any date"), **spans})
        self.state = Choice(tr("State"), _states())
        self.first, self.last = day_field(tr("First day"), -7), day_field(tr("Last day"))
        self._sources: list[Place] = []
        self._between = frame(row(None, self.first, label("–"), self.last, None))
        self._choices = self.topic, self.source, self.days, self.state
        for choice in self._choices:
            choice.setMinimumWidth(70)
            choice.currentIndexChanged.connect(self._note_change)
        self.line = row(*((choice, 1) for choice in self._choices), spacing=6)
        self.setLayout(column(self.line, self._between, margins=(12, 7, 10, 7), spacing=6))
        for signal in (self.field.textChanged, self.first.dateChanged, self.last.dateChanged):
            signal.connect(self._note_change)
        self._between.hide()
        self.hide()

    @property
    def is_active(self) -> bool:
        return bool(self.field.text().strip()) or any(choice.currentIndex() > 0 for choice in self._choices)

    def narrowed(self, query: Query) -> Query:
        query, text = self.chosen_in(query), self.field.text().strip()
        return replace(query.searched(text), typing=True) if text else query

    def chosen_in(self, query: Query) -> Query:
        """Narrowed by the choices, but not yet by what is typed."""
        if self.field.text().strip():
            query = replace(query, hide_muted=False)  # a search also finds muted documents
        if self.topic.topic:
            query = replace(query, topic=self.topic.topic, hide_muted=False)
        query = replace(query, source=self.source.value or query.source, state=self.state.value or query.state)
        if (days := self.days.value) == BETWEEN:
            first, last = sorted((self.first.date(), self.last.date()))
            return replace(query, since=_midnight(first), until=_midnight(last) + timedelta(days=1))
        return replace(query, since=_midnight(QDate.currentDate().addDays(1 - days))) if days else query

    def start_in(self, place: Place) -> None:
        """Clear everything. A choice that the place's query already makes is hidden."""
        with QSignalBlocker(self):
            self.field.clear()
            self.clear_choices()
        self.topic.setVisible(place.query.topic is None)
        self.source.setVisible(place.query.source is None)
        self.state.setVisible(place.query.state == "all")

    def clear_choices(self) -> None:
        for choice in self._choices:
            choice.setCurrentIndex(0)

    def offer_sources(self, sources: list[Place]) -> None:
        if sources != self._sources:
            self._sources, texts = sources, {place.query.source: place.title for place in sources}
            with QSignalBlocker(self.source):
                self.source.offer({None: tr("Any source"), **texts}, self.source.value)

    def _note_change(self) -> None:
        self._between.setVisible(self.days.value == BETWEEN)
        self.changed.emit()


def keep_search(session: Session, name: str, query: Query | None) -> None:
    """Save a search under a name, or with None forget it, as a step that can be undone."""
    said = tr("Saved the search “{name}”.", name=name) if query else tr("Forgot the search “{name}”.", name=name)
    session.write(lambda: session.project.library.save_search(name, query), Change.MARKS, say=said)


def _states() -> dict[str | None, str]:
    return {
        None: tr("Any state"),
        "unread": tr("Unread"),
        "routed": tr("In a topic"),
        "unsure": tr("Needs review"),
        "new": tr("New stories"),
        "none": tr("In no topic"),
        "labelled": tr("Labelled by you"),
        "unlabelled": tr("Not labelled"),
        "starred": tr("Starred"),
        "noted": tr("With a note"),
    }


def _midnight(day: QDate) -> datetime:
    return datetime.fromtimestamp(day.startOfDay().toSecsSinceEpoch(), UTC)
