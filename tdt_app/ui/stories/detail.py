"""One story in full, with the analyst's corrections to it."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QWidget

from tdt_app.language import tr
from tdt_app.project import Query
from tdt_app.ui.kit import Change, Chart, Session, Table, ask_text, dot, formats, icon, set_icon
from tdt_app.ui.kit.formats import shortened
from tdt_app.ui.kit.widgets import ElidedLabel, button, column, frame, label, row, set_role, tooltip
from tdt_app.ui.stories.dialogs import StoryChooser, show_differences, show_similar, track_as_topic
from tdt_app.ui.stories.drawings import draw_volume

if TYPE_CHECKING:
    from tdt_app.project.stories import Account, Story
    from tdt_app.project.trends import Volume


class StoryDetail(QWidget):
    """Call `show_story` before it is first shown."""

    story: "Story"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._stories = session, session.project.stories
        self._copies: set[str] = set()
        self.title, self.facts = label(role="title", wrap=True), ElidedLabel(role="muted")
        self.summary, self.terms = label(wrap=True), ElidedLabel(role="muted")
        self.summary.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.news_heading, self.news = label(role="heading"), label(wrap=True)
        self.news.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.news_box = frame(column(self.news_heading, self.news, margins=10, spacing=4), "note")
        self.tracked = ElidedLabel(role="muted")
        self.chart = Chart(session, tr("Volume"))
        self.chart.setFixedHeight(128)
        self.timeline = Table(tr("Timeline"), [tr("Date"), tr("Title"), tr("Source")], stretch=1)
        self.timeline.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.timeline.itemSelectionChanged.connect(self._offer)
        self.timeline.opened.connect(self._open)
        self.mute = button(tr("Mute"), self.toggle_mute, icon="bell-off-outline")
        self.similar = button(tr("More like this"), lambda: show_similar(session, self, self._chosen()[0]))
        self.differences = button(tr("Differences"), lambda: show_differences(session, self, self._chosen()[0]))
        self.split, self.move_to = button(tr("Split off"), self._split), button(tr("Move to…"), self._move)
        self.track_button = button(tr("Track as a topic"), self.track, icon="target", role="primary")
        on_story = row(
            self.track_button,
            button(tr("Rename…"), self.rename, icon="pencil-outline"),
            self.mute,
            None,
            button(tr("Names"), self._show_names, role="link"),
            button(tr("Trend"), lambda: session.show_view("trends", story=self.story.id), role="link"),
            button(tr("Read in the Monitor"), self.read_all, role="link"),
        )
        top = column(self.title, self.facts, self.tracked, spacing=2)
        on_documents = row(self.similar, self.differences, None, self.split, self.move_to)
        parts = (top, on_story, self.news_box, self.summary, self.terms, self.chart, (self.timeline, 1), on_documents)
        self.setLayout(column(frame(column(*parts, margins=(18, 14, 18, 12), spacing=10), "surface")))

    def show_story(self, account: "Account", volume: "Volume") -> None:
        self.story = story = account.story
        self.title.setText(story.title or tr("(no text)"))
        dates = " – ".join(dict.fromkeys(map(formats.short_date, (story.first, story.latest))))
        sources = formats.some(list(account.sources))
        self.facts.setText(formats.dotted(formats.documents(story.documents), dates, sources))
        self.facts.setToolTip(tooltip("\n".join(f"{name}: {n}" for name, n in list(account.sources.items())[:30])))
        self.tracked.setText(tr("Tracked in: {topics}", topics=formats.some(story.topics)))
        self.tracked.setVisible(bool(story.topics))
        set_role(self.track_button, "" if story.topics else "primary")
        set_icon(self.track_button, "target", "muted" if story.topics else "on_accent")
        self.news_heading.setText(
            tr("Since you last read it: {documents}", documents=formats.documents(story.unread or 0))
        )
        self.news.setText(_paragraphs(account.news) or tr("They add little to the earlier reports."))
        self.news_box.setVisible(bool(story.unread))
        self.summary.setText(_paragraphs(account.summary))
        self.terms.setText(tr("Key terms: {terms}", terms=" · ".join(account.key_terms)) if account.key_terms else "")
        self.mute.setText(tr("Unmute") if story.muted else tr("Mute"))
        self.chart.setVisible(story.documents > 1 and len(volume.starts) > 1)
        self.chart.plot(partial(draw_volume, volume, None))
        reports = [each for report in account.timeline for each in (report, *report.copies)]
        self._copies = {copy.id for report in account.timeline for copy in report.copies}
        cells = [(formats.short_date(r.date), r.title, shortened(r.source, 24)) for r in reports]
        for report, item in zip(reports, self.timeline.set_rows(cells, [r.id for r in reports]), strict=True):
            if report.is_unread:
                item.setIcon(0, dot(self._session.theme.accent))
            if report.id in self._copies:
                item.setText(1, tr("Copy: {title}", title=report.title))
                item.setIcon(1, icon("subdirectory-arrow-right"))
                item.setForeground(1, QColor(self._session.theme.muted))
        self._offer()

    def track(self) -> None:
        track_as_topic(self._session, self, self.story.id)

    def rename(self) -> None:
        story = self.story.id

        def apply(name: str) -> None:
            self._edit(lambda: self._stories.rename(story, name), tr("Renamed the story."))

        ask_text(self, tr("Rename a story"), tr("Name"), self.story.title, apply)

    def toggle_mute(self) -> None:
        story = self.story
        said = tr("Unmuted the story.") if story.muted else tr("Muted the story.")
        self._edit(lambda: self._stories.mute(story.id, not story.muted), said)

    def read_all(self) -> None:
        story = self.story
        show = partial(self._session.show_documents, title=story.title)
        self._session.read(self, lambda: self._stories.documents(story.id), show)

    def _show_names(self) -> None:
        self._session.show_view("names", query=Query(story=self.story.id), title=self.story.title)

    def _chosen(self) -> list[str]:
        return self.timeline.selected_keys()

    def _offer(self) -> None:
        chosen = self._chosen()
        self.similar.setEnabled(len(chosen) == 1)
        self.differences.setEnabled(len(chosen) == 1 and chosen[0] in self._copies)
        self.split.setEnabled(0 < len(chosen) < self.story.documents)
        self.move_to.setEnabled(bool(chosen))

    def _open(self, document: str) -> None:
        self._session.show_documents([document], self.story.title)

    def _split(self) -> None:
        chosen = self._chosen()
        said = tr("Split off {documents} as a new story.", documents=formats.documents(len(chosen)))
        self._edit(lambda: self._stories.split(chosen), said)

    def _move(self) -> None:
        chosen = self._chosen()
        said = tr("Moved {documents} to the other story.", documents=formats.documents(len(chosen)))

        def apply(story: int) -> None:
            self._edit(lambda: self._stories.move(chosen, story), said)

        StoryChooser(self._session, self, tr("Move to another story"), [self.story.id], apply).open()

    def _edit(self, work: Callable[[], object], said: str) -> None:
        self._session.write(work, Change.STORIES, say=said)


def _paragraphs(sentences: list[tuple[str, str]]) -> str:
    """A line for each document, so that one report's words never seem to go on from another's."""
    return "\n".join(" ".join(text for text, _ in run) for _, run in groupby(sentences, key=lambda pair: pair[1]))
