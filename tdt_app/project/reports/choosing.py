"""Which stories a section of a briefing holds, and the document that stands for each."""

import re
from collections import Counter, defaultdict
from itertools import islice
from typing import Literal

import numpy as np

from tdt_app.engine.policy import YES
from tdt_app.engine.rules import Batch
from tdt_app.engine.stories import describing
from tdt_app.engine.stories.sentences import whole_sentences
from tdt_app.engine.stories.summaries import summary
from tdt_app.engine.terms import Frequencies
from tdt_app.language import current_language
from tdt_app.project.documents.library import Row
from tdt_app.project.reports.briefing import Item
from tdt_app.project.routing import excerpts
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.stories.reading import is_chinese, spread
from tdt_app.project.today.importance import Importance
from tdt_app.store import documents, stories

SURE = 0.9  # the probability at which a document belongs in a briefing on the filter's word alone
_UNANIMOUS, _LIKELY = 5, 0.5  # or so many reports of a story, all routed, with this mean probability
SPARE_ITEMS = 5  # offered but not chosen
_BIG_STORY = 3  # reports, which a story outside every topic needs
_MARKED = 2.0  # what the analyst marked counts this many times as important
_CANDIDATES = 12  # of a story's documents, for the one that stands for it


class Chooser:
    """For one briefing. It tells each story once: in the topic that has reserved it, or else the first that asks."""

    def __init__(self, workspace: Workspace, rows: list[Row], ranked: Importance, notes: bool) -> None:
        self._workspace, self._db, self._notes = workspace, workspace.db, notes
        self._score = dict(zip(ranked.story.tolist(), ranked.score.tolist(), strict=True))
        self._chief = dict(zip(ranked.story.tolist(), ranked.topic.tolist(), strict=True))
        self._reserved: dict[int, str] = {}  # topics, by story
        self._outlet = dict(zip(ranked.coverage.row.tolist(), ranked.coverage.outlet.tolist(), strict=True))
        self._sizes, self._opened = Counter(row.story for row in rows), {row.story for row in rows if row.is_new}
        self._told = {story for story, mark in stories.marks(self._db).items() if mark.muted}
        self._background = Frequencies(workspace.terms.bags(spread([row.row for row in rows], 500), keep=False))

    def is_marked(self, row: Row) -> bool:
        return row.starred or (self._notes and bool(row.note))

    def reserve(self, rows: list[Row], topic: str, count: int) -> None:
        """Keep for a topic so many of the stories that are more its own than another's."""
        reports, number = _by_story(rows), self._workspace.teaching.topic(topic).id
        own = (story for story in self._untold(reports) if self._chief.get(story) == number)
        sure = (story for story in own if self._belonging(reports[story], topic))
        self._reserved |= dict.fromkeys(islice(sure, count), topic)

    def items(self, rows: list[Row], topic: str | None, count: int) -> list[Item]:
        """What is marked, then so many stories that surely belong, then the most important that are not chosen."""
        reports, marked = _by_story(rows), [row for row in rows if self.is_marked(row)]
        items = [self._item("marked", row, reports[row.story], topic) for row in marked]
        self._told.update(row.story for row in marked)
        sure, doubtful = list[Item](), list[Item]()
        for story in (story for story in self._untold(reports) if self._reserved.get(story, topic) == topic):
            if len(sure) == count + SPARE_ITEMS:
                break
            if belonging := self._belonging(reports[story], topic):
                kind: Literal["new", "top"] = "new" if story in self._opened else "top"
                sure.append(self._item(kind, _representative(self._workspace, belonging), reports[story], topic))
                sure[-1].chosen = sure[-1].proposed = len(sure) <= count
                self._told.update([story] * sure[-1].chosen)
            elif topic and len(doubtful) < SPARE_ITEMS:
                doubtful.append(
                    self._item("doubtful", max(reports[story], key=lambda r: r.topics[topic]), reports[story], topic)
                )
        return items + sure[:count] + sorted(sure[count:] + doubtful, key=lambda item: -item.importance)

    def _untold(self, reports: dict[int, list[Row]]) -> list[int]:
        """The most important first."""
        return sorted(reports.keys() - self._told, key=lambda story: (-self._score.get(story, 0), story))

    def _belonging(self, reports: list[Row], topic: str | None) -> list[Row]:
        """Those that surely belong: by the analyst's verdict or rule, or by the filter if their story bears it out."""
        if topic is None:
            return reports if len(reports) >= _BIG_STORY or not self._workspace.teaching.topics() else []
        is_ruled = np.zeros(len(reports), bool)
        if (rules := self._workspace.teaching.topic(topic).rules).always:
            contents = documents.contents(self._db, [row.row for row in reports])
            is_ruled = Batch(*zip(*contents, strict=True)).ruled(rules) == YES
        size, probabilities = (
            self._sizes[reports[0].story],
            [row.topics[topic] for row in reports if row.copy_of is None],
        )
        is_unanimous = len(reports) == size and len(probabilities) >= _UNANIMOUS and np.mean(probabilities) >= _LIKELY
        is_borne_out, least = 2 * len(reports) >= size, min(SURE, np.median(probabilities)) if is_unanimous else SURE
        return [
            row
            for row, ruled in zip(reports, is_ruled, strict=True)
            if ruled or row.verdicts.get(topic) or (is_borne_out and row.topics[topic] >= least)
        ]

    def _item(
        self, kind: Literal["marked", "top", "new", "doubtful"], row: Row, reports: list[Row], topic: str | None
    ) -> Item:
        title, said = self._wording(row, topic)
        return Item(
            kind,
            row.id,
            title,
            said,
            source=row.outlet,
            day=(row.date or row.arrived).date(),
            dated=row.date is not None,
            url=row.url or "",
            reports=len(reports),
            outlets=len({self._outlet[each.row] for each in reports if each.row in self._outlet}),
            importance=self._score.get(row.story, 0) * (_MARKED if kind == "marked" else 1),
            private_note=row.note if self._notes else "",
            chosen=kind != "doubtful",
            proposed=kind != "doubtful",
        )

    def _wording(self, row: Row, topic: str | None) -> tuple[str, str]:
        """A headline, and whole sentences that add to it."""
        ((title, text),) = stories.leads(self._db, [row.row], describing.LEAD_CHARACTERS)
        headline = describing.caption(title, "") if title else row.headline
        if not title and headline.endswith("…"):  # a list may cut a first sentence short, but a briefing must not
            headline = next((each for each in whole_sentences(text)[:1] if each.startswith(headline[:-1])), headline)
        ((_, quoted),) = excerpts.leads(self._workspace, [row.row], describing.LEAD_CHARACTERS, topic)
        rest, told = _without_headline(quoted, title or headline), [("", f"{headline}.")]
        sentences = [sentence for _, sentence in summary([(title, rest)], self._background, 1, told)]
        return headline, "".join(each + " " * each[-1].isascii() for each in sentences).strip()


def _by_story(rows: list[Row]) -> dict[int, list[Row]]:
    reports: dict[int, list[Row]] = defaultdict(list)
    for row in rows:
        reports[row.story].append(row)
    return reports


def _representative(workspace: Workspace, reports: list[Row]) -> Row:
    """The one whose headline best says where the story stands, if possible citable and in the reader's language."""
    wants_chinese = current_language().startswith("zh")
    merits = [
        (is_chinese(row.title, row.snippet) == wants_chinese, row.copy_of is None, bool(row.title), bool(row.date))
        for row in reports
    ]
    highest = max(merits)
    own = spread([row for row, merit in zip(reports, merits, strict=True) if merit == highest], _CANDIDATES)
    leads = stories.leads(workspace.db, [row.row for row in own], 400)
    (best,) = describing.headlines([leads])
    return next(row for row, lead in zip(own, leads, strict=True) if describing.caption(*lead) == best)


def _without_headline(text: str, headline: str) -> str:
    """Many texts begin with their own title, sometimes with no line end after it."""
    start = re.match(
        r"\s*"
        + r"\s*".join(map(re.escape, headline.split()[:200]))
        + r"[.。:：]?(?=\s*\n|\s+[^a-z\s]|[^\x00-\x7f]|\s*$)",
        text,
    )
    is_clause = start and text[start.end() : start.end() + 1] in ("，", "、", "的")
    return text[start.end() :] if start and not is_clause else text
