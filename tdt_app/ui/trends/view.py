"""The controls of the Trends view, and what it reads."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QMenu, QPushButton

from tdt_app.errors import NotFoundError
from tdt_app.language import tr
from tdt_app.project import Project, Query
from tdt_app.ui.kit import Change, Chart, Choice, Session, View, dot, formats, menu_button, search_field
from tdt_app.ui.kit.widgets import (
    ElidedLabel,
    button,
    card,
    column,
    frame,
    header,
    label,
    literal,
    pages,
    picture,
    row,
    tooltip,
)
from tdt_app.ui.stories.drawings import draw_cycles, draw_volume
from tdt_app.ui.trends.drawings import Line, draw_lines, draw_shares

if TYPE_CHECKING:
    from tdt_app.project.trends import Alert, Decomposition, Shares, Volume

MOST_SUBJECTS = 6


class Subject(NamedTuple):
    name: str
    query: Query


class Shown(NamedTuple):
    subjects: list[Subject]
    volumes: list["Volume"]
    shares: list["Shares"]
    parts: "Decomposition | None"
    alerts: list["Alert"]


class TrendsView(View):
    watches = Change.DOCUMENTS | Change.DECISIONS | Change.LABELS | Change.TOPICS | Change.STORIES
    pause_ms = 2000

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shown: Shown | None = None
        self.subjects: list[Subject] = []  # with none, the chart is of the first topics, or of all documents
        self.chips: list[QPushButton] = []
        spans = {None: tr("All time"), 365: tr("Latest year"), 30: tr("Latest month"), 7: tr("Latest week")}
        self.days, self.topics = Choice(tr("Period"), spans), QMenu(self)
        self.field = search_field(tr("Add a name or a search"))
        self.alerts = label(wrap=True)
        self.banner = frame(row(picture("flash-outline", 18, "warning"), (self.alerts, 1), margins=10), "note")
        self.volume, self.cycles = Chart(session, tr("Volume")), Chart(session, tr("Cycles"))
        self.outlets, self.languages = Chart(session, tr("Outlets")), Chart(session, tr("Languages"))
        self.more = button(tr("Show cycles"), self._toggle_cycles, role="link")
        self._lay_out()
        self.days.currentIndexChanged.connect(self.refresh)
        self.topics.aboutToShow.connect(self._fill_topics)
        self.field.returnPressed.connect(self._add_typed)

    def reveal(
        self, topic: str | None = None, story: int | None = None, compare: tuple[str, Query] | None = None
    ) -> None:
        """A topic or a story alone; or one more subject to `compare`."""
        if compare:
            self.add(Subject(*compare))
        else:
            self.subjects = [Subject(topic or "", Query(topic=topic, story=story))]
            self.refresh()

    def add(self, subject: Subject) -> None:
        """The oldest makes room for it, if need be."""
        self.subjects = [*(each for each in self.subjects if each.query != subject.query), subject][-MOST_SUBJECTS:]
        self.refresh()

    def refresh(self) -> None:
        work = partial(_read, self.session.project, self.subjects, self.days.value, bool(self._lower.currentIndex()))
        self.fetch(work, self._show)

    def _lay_out(self) -> None:
        meaning = tr("Rhythms in the volume, by the Hilbert–Huang method. The band shows when each was strong.")
        cycles = card("", row(label(tr("Cycles"), "heading"), (ElidedLabel(meaning, "caption"), 1)), (self.cycles, 1))
        shares = row(
            (card(tr("Outlets"), (self.outlets, 1)), 3), (card(tr("Languages"), (self.languages, 1)), 2), spacing=12
        )
        self._chips, self._lower = row(spacing=6), pages(frame(shares), cycles)
        volume = card(
            "", row(label(tr("Volume"), "heading"), self._chips, None, self.more, spacing=12), (self.volume, 1)
        )
        body = column(self.banner, (volume, 3), (self._lower, 2), margins=14, spacing=12)
        self.field.setFixedWidth(240)
        top = header(
            tr("Trends"), menu_button(tr("Add a topic") + "   ", "plus", self.topics), self.field, None, self.days
        )
        self.setLayout(column(top, (body, 1), spacing=0))
        self.banner.hide()

    def _fill_topics(self) -> None:
        self.topics.clear()
        for name in (topic.name for topic in self.session.topics):
            add = partial(self.add, Subject(name, Query(topic=name)))
            self.topics.addAction(dot(self.session.colour(name)), literal(formats.shortened(name, 60)), add)
        self.topics.addAction(tr("All documents"), partial(self.add, Subject(tr("All documents"), Query())))

    def _add_typed(self) -> None:
        """A name is sought in both languages, and its chip says so."""
        project, typed = self.session.project, self.field.text().strip()

        def work() -> Subject:
            project.library.count(Query(typed))  # refused here, if it is no valid search
            offer = project.search.in_both_languages(typed)
            return (
                Subject(" / ".join([typed, *offer.spellings[:1]]), Query(offer.text))
                if offer
                else Subject(typed, Query(typed))
            )

        def then(subject: Subject) -> None:
            self.field.clear()
            self.add(subject)

        if typed:
            self.session.read(self, work, then)

    def _remove(self, query: Query) -> None:
        self.subjects = [each for each in self.subjects if each.query != query]
        self.refresh()

    def _toggle_cycles(self) -> None:
        self._lower.setCurrentIndex(not self._lower.currentIndex())
        self.more.setText(tr("Show outlets and languages") if self._lower.currentIndex() else tr("Show cycles"))
        self.refresh()

    def _show(self, shown: Shown) -> None:
        self.shown, colours = shown, self._colours(shown.subjects)
        self._show_chips(shown.subjects, colours)
        self.alerts.setText("\n".join(map(_burst_sentence, shown.alerts)))
        self.banner.setVisible(bool(shown.alerts))
        names = [subject.name for subject in shown.subjects]
        if len(names) > 1:
            self.volume.plot(partial(draw_lines, list(map(Line, names, colours, shown.volumes))))
        else:
            self.volume.plot(partial(draw_volume, shown.volumes[0], shown.parts))
        if shown.parts:
            self.cycles.plot(partial(draw_cycles, shown.volumes[0], shown.parts))
        languages = [{tr("English"): each.english, tr("Chinese"): each.chinese} for each in shown.shares]
        self.outlets.plot(partial(draw_shares, list(zip(names, (each.outlets for each in shown.shares), strict=True))))
        self.languages.plot(partial(draw_shares, list(zip(names, languages, strict=True))))

    def _colours(self, subjects: list[Subject]) -> list[str]:
        """A topic has its own, and each other subject one that is free."""
        own = [each.query.topic and self.session.colour(each.query.topic) for each in subjects]
        free = (colour for colour in reversed(self.session.theme.series) if colour not in own)
        return [colour or next(free) for colour in own]

    def _show_chips(self, subjects: list[Subject], colours: list[str]) -> None:
        for chip in self.chips:
            chip.hide()
            chip.deleteLater()
        self.chips = []
        for (name, query), colour in zip(subjects, colours, strict=True):
            chip = button(
                formats.shortened(name, 90 // len(subjects)) + "  ×" * bool(self.subjects), partial(self._remove, query)
            )
            chip.setIcon(dot(colour if len(subjects) > 1 else self.session.theme.accent))
            chip.setAccessibleName(tr("Remove “{name}”", name=name))
            chip.setToolTip(tooltip(query.text or name))
            self._chips.addWidget(chip)
            self.chips.append(chip)


def _burst_sentence(alert: "Alert") -> str:
    return tr(
        "Burst in “{topic}”: {count:,} documents in the last 24 hours, where about {expected:,.0f} is usual.",
        topic=alert.topic,
        count=alert.documents,
        expected=alert.expected,
    )


def _read(project: Project, wanted: list[Subject], days: int | None, with_cycles: bool) -> Shown:
    subjects = []
    for name, query in wanted:
        with suppress(NotFoundError):  # deleted, renamed or undone since
            project.library.find(query, 1)
            subjects.append(Subject(name if query.story is None else project.stories.get(query.story).title, query))
    topics = [Subject(topic.name, Query(topic=topic.name)) for topic in project.topics if not topic.muted]
    subjects = subjects or (topics[:MOST_SUBJECTS] if len(topics) > 1 else [Subject(tr("All documents"), Query())])
    volumes = project.trends.compare([subject.query for subject in subjects], days)
    since = volumes[0].starts[0] if days and volumes[0].starts else None
    shares = [project.trends.shares(replace(subject.query, since=since)) for subject in subjects]
    return Shown(subjects, volumes, shares, volumes[0].decompose() if with_cycles else None, project.trends.alerts())
