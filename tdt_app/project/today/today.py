"""The calls of `project.today`."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from tdt_app.engine.trends import DAY
from tdt_app.project.documents.library import Library
from tdt_app.project.names import Name, Names
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.stories import Stories, Story
from tdt_app.project.today.alerts import Alerts
from tdt_app.project.today.importance import Importance
from tdt_app.project.today.quiet import QuietSource, quiet_sources
from tdt_app.project.trends import Trends
from tdt_app.store import stories
from tdt_app.store.browse import Query

_LEADING, _PER_TOPIC, _OUTSIDE = 3, 3, 6  # stories shown
_NEARLY = 0.75  # of the biggest story's size
_DOUBTFUL = 0.5  # a story with a lower mean probability is marked
_MOST_RANKED = 5000  # the latest arrivals
_MOST_SORTED = 50_000
_NAMES_BASELINE = 1500  # documents before the last look, against which a name is judged to be rising


@dataclass(frozen=True)
class Entry:
    story: Story
    reports: int  # since the last look
    outlets: int  # of those reports, copies included
    outlet_names: tuple[str, ...]  # the busiest first
    topic: str | None
    is_doubtful: bool  # it may not belong to that topic


@dataclass(frozen=True)
class Group:
    topic: str | None  # None for what is outside every topic
    documents: int
    entries: list[Entry]  # less those among the digest's first


@dataclass(frozen=True)
class Digest:
    arrivals: int  # since the last look. With none, the digest is of the latest day.
    after_row: int  # it covers the rows after this one, up to `last_row`
    last_row: int
    first: list[Entry]
    groups: list[Group]  # the topic with the most important story first, and last what is outside them all

    @property
    def entries(self) -> list[Entry]:
        return [*self.first, *(entry for group in self.groups for entry in group.entries)]


class Today:
    def __init__(self, workspace: Workspace, stories: Stories, trends: Trends, names: Names) -> None:
        self._workspace, self._db, self._stories, self._names = workspace, workspace.db, stories, names
        self._library = Library(workspace)
        self.alerts = Alerts(workspace, stories, trends)

    def digest(self, after_row: int = -1) -> Digest:
        """The stories that matter most among the documents after this row: overall, in each topic and outside them."""
        last_row, query = self._library.last_row(), Query(after_row=after_row, hide_muted=True)
        rows = self._library.find(query, _MOST_RANKED)
        arrivals = len(rows) if len(rows) < _MOST_RANKED else self._library.count(query)
        if not rows:
            rows = self._latest_day()
            after_row = min(rows, default=0) - 1
        ranked = Importance(self._workspace, rows)
        names = {topic.id: topic.name for topic in self._workspace.teaching.topics() if not topic.muted}
        # A lone report outside every topic is no big story, unless there are no topics to be outside of.
        is_listed = (ranked.topic >= 0) | (ranked.reports > 1) | (not names)
        listed = np.flatnonzero(is_listed)
        # What nobody thought to track may be the day's news, so the biggest story outside every topic leads too.
        biggest = listed[ranked.topic[listed] < 0][:1]
        biggest = biggest[ranked.size[biggest] >= _NEARLY * ranked.size.max(initial=0)]
        first = np.sort(np.r_[biggest, np.setdiff1d(listed, biggest)][:_LEADING])
        rest = np.setdiff1d(listed, first)
        topics = dict.fromkeys([*ranked.topic[ranked.topic >= 0].tolist(), *names, -1])
        # Under a topic's name, a story that surely belongs may pass a larger one that may not.
        weight = ranked.score * np.where(ranked.topic >= 0, ranked.certainty, 1)
        rest = rest[np.argsort(-weight[rest], kind="stable")]
        chosen = {t: rest[ranked.topic[rest] == t][: _PER_TOPIC if t >= 0 else _OUTSIDE] for t in topics}
        entries = self._entries(ranked, np.concatenate([first, *chosen.values()]), names)
        counts = Counter(ranked.routed[1].tolist()) | Counter({-1: len(rows) - len(set(ranked.routed[0].tolist()))})
        groups = [Group(names.get(t), counts[t], [entries[at] for at in chosen[t] if at in entries]) for t in topics]
        return Digest(arrivals, after_row, last_row, [entries[at] for at in first if at in entries], groups)

    def news(self, digest: Digest) -> dict[int, str]:
        """By story, what its new reports say that the earlier ones and the headline did not."""
        return {
            entry.story.id: " ".join(
                sentence for sentence, _ in self._stories.news(entry.story.id, digest.after_row, 1, entry.story.title)
            )
            for entry in digest.entries
        }

    def rising_names(self, digest: Digest) -> list[Name]:
        """The most surprising first, less each whose new documents mostly hold one that comes before it."""
        scope = Query(after_row=digest.after_row - _NAMES_BASELINE, hide_muted=True)
        chosen, covered = [], set[int]()
        for name in self._names.ranked(scope, rising=True, after_row=digest.after_row):
            recent = set(name.rows[: name.recent])
            if 2 * len(recent & covered) <= len(recent):
                chosen.append(name)
                covered |= recent
        return chosen

    def quiet_sources(self) -> list[QuietSource]:
        return quiet_sources(self._db)

    def by_importance(self, query: Query) -> list[int]:
        """The rows that match, story by story with the most important first. Beyond 50,000, the older ones follow."""
        query = replace(query, sort="arrival", descending=True)
        rows = self._library.find(query)
        ranked = Importance(self._workspace, self._library.find(replace(query, fold=None), _MOST_SORTED))
        rank = {story: place for place, story in enumerate(ranked.story.tolist())}
        places = [rank.get(story, len(rank)) for story in stories.of_rows(self._db, rows[:_MOST_SORTED])]
        return [rows[at] for at in np.argsort(places, kind="stable")] + rows[_MOST_SORTED:]

    def _latest_day(self) -> list[int]:
        reports = stories.reports(self._db, self._library.find(Query(hide_muted=True), _MOST_RANKED))
        start = max(reports.time, default=0) - DAY
        return [row for row, time in zip(reports.row, reports.time, strict=True) if time > start]

    def _entries(self, ranked: Importance, places: np.ndarray, names: dict[int, str]) -> dict[int, Entry]:
        """By place in the ranking, less any story that has been deleted meanwhile."""
        coverage, listed = ranked.coverage, {s.id: s for s in self._stories.listed(ranked.story[places].tolist())}
        entries = {}
        for at in places:
            if story := listed.get(int(ranked.story[at])):
                own = np.flatnonzero(coverage.story == story.id)
                named = tuple(name for name, _ in Counter(coverage.outlets[each] for each in own).most_common() if name)
                topic = names.get(ranked.topic[at])
                is_doubtful = bool(topic and ranked.certainty[at] < _DOUBTFUL)
                entries[at] = Entry(story, len(own), len(set(coverage.outlet[own])), named, topic, is_doubtful)
        return entries
