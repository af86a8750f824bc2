"""The Trends view: volume over time, bursts, and the Hilbert–Huang trend and cycles."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from tdt_app.errors import NotFoundError
from tdt_app.language import tr
from tdt_app.ui.kit import Change, Chart, Choice, Session, TopicPicker, View
from tdt_app.ui.kit.widgets import ElidedLabel, button, card, column, frame, header, label, picture, row
from tdt_app.ui.stories.drawings import draw_cycles, draw_volume

if TYPE_CHECKING:
    from tdt_app.project import Project
    from tdt_app.project.trends import Alert, Decomposition, Volume


class Shown(NamedTuple):
    story_title: str | None
    volume: "Volume"
    parts: "Decomposition"
    alerts: list["Alert"]


class TrendsView(View):
    watches = Change.DOCUMENTS | Change.DECISIONS | Change.LABELS | Change.TOPICS | Change.STORIES
    pause_ms = 2000

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.shown: Shown | None = None
        self._story: int | None = None
        self.picker = TopicPicker(session, tr("All documents"))
        self.picker.picked.connect(self._leave_story)
        spans = {None: tr("All time"), 365: tr("Latest year"), 30: tr("Latest month"), 7: tr("Latest week")}
        self.days = Choice(tr("Period"), spans)
        self.days.currentIndexChanged.connect(self.refresh)
        self.story_title = ElidedLabel(role="muted")
        self.back = button(tr("Back to topics"), self._leave_story, role="link")
        self.alerts = label(wrap=True)
        self.banner = frame(row(picture("flash-outline", 18, "warning"), (self.alerts, 1), margins=10), "note")
        self.volume, self.cycles = Chart(session, tr("Volume")), Chart(session, tr("Cycles"))
        meaning = tr("Rhythms in the volume, by the Hilbert–Huang method. The band shows when each was strong.")
        cycles = card("", row(label(tr("Cycles"), "heading"), (ElidedLabel(meaning, "caption"), 1)), (self.cycles, 1))
        body = column(self.banner, (card(tr("Volume"), (self.volume, 1)), 2), (cycles, 3), margins=14, spacing=12)
        top = header(tr("Trends"), self.picker, self.days, (self.story_title, 1), self.back)
        self.setLayout(column(top, (body, 1), spacing=0))
        self.banner.hide()
        self.back.hide()

    def reveal(self, topic: str | None = None, story: int | None = None) -> None:
        self.picker.pick(topic)
        self._story = story
        self.refresh()

    def refresh(self) -> None:
        self.fetch(partial(_read, self.session.project, self.picker.topic, self._story, self.days.value), self._show)

    def _leave_story(self) -> None:
        self._story = None
        self.refresh()

    def _show(self, shown: Shown) -> None:
        self.shown = shown
        self.story_title.setText(shown.story_title or "")
        self.back.setVisible(shown.story_title is not None)
        self.picker.setVisible(shown.story_title is None)
        self.alerts.setText("\n".join(map(burst_sentence, shown.alerts)))
        self.banner.setVisible(bool(shown.alerts))
        self.volume.plot(partial(draw_volume, shown.volume, shown.parts))
        self.cycles.plot(partial(draw_cycles, shown.volume, shown.parts))


def burst_sentence(alert: "Alert") -> str:
    return tr(
        "Burst in “{topic}”: {count:,} documents in the last 24 hours, where about {expected:,.0f} is usual.",
        topic=alert.topic,
        count=alert.documents,
        expected=alert.expected,
    )


def _read(project: "Project", topic: str | None, story: int | None, days: int | None) -> Shown:
    try:
        title = None if story is None else project.stories.get(story).title
        volume = project.trends.volume(topic=topic, story=story, days=days)
    except NotFoundError:  # deleted or undone since
        title, volume = None, project.trends.volume(days=days)
    return Shown(title, volume, volume.decompose(), project.trends.alerts())
