"""Alerts: a story that breaks, a topic that surges, and arrivals in a topic that asked for word of them."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime

from tdt_app.document import Decision, from_timestamp
from tdt_app.engine.trends import DAY
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.stories import Stories
from tdt_app.project.trends import Trends
from tdt_app.store import stories, today
from tdt_app.store.today import AlertRow

_KEPT_DAYS = 30  # for so long, a story is not told again
_SHOWN_DAYS = 7


@dataclass(frozen=True)
class Alert:
    kind: str  # story, burst or arrivals
    title: str  # the story's headline as it is now, or the topic's name
    story: int | None
    time: datetime
    documents: int  # in the story; or in the topic on that day


class Alerts:
    def __init__(self, workspace: Workspace, stories: Stories, trends: Trends) -> None:
        self._workspace, self._db, self._stories, self._trends = workspace, workspace.db, stories, trends

    def check(self, arrivals: Iterable[Decision] = ()) -> list[Alert]:
        """Keep and return what has not been told yet, the most urgent first. `arrivals` are since the last check."""
        now, day, topics = time.time(), date.today().isoformat(), {t.name: t for t in self._workspace.teaching.topics()}
        kept = {self._key(row): row for row in self._rows()}
        found = [AlertRow("story", story.id, "", now, story.documents) for story in self._stories.breaking()]
        bursts = (burst for burst in self._trends.alerts() if burst.topic in topics)
        found += [AlertRow("burst", topics[burst.topic].id, day, now, burst.documents) for burst in bursts]
        fresh = [row for row in found if row[:3] not in kept]
        for name, count in Counter(name for decision in arrivals for name in decision.topics).items():
            if (topic := topics.get(name)) and topic.notify and not topic.muted:
                old = kept.get(("arrivals", topic.id, day))
                fresh.append(
                    AlertRow("arrivals", topic.id, day, now, count + (old.documents * (not old.seen) if old else 0))
                )
        if fresh:
            today.put_alerts(self._db, fresh)
        return self._described(fresh)

    def missed(self) -> list[Alert]:
        """Those of the last week that have not been dismissed, the latest first."""
        unseen = (row for row in self._rows() if not row.seen and row.time > time.time() - _SHOWN_DAYS * DAY)
        return self._described(list({self._key(row): row for row in unseen}.values()))

    def dismiss(self, alerts: Iterable[Alert]) -> None:
        ids = {topic.name: topic.id for topic in self._workspace.teaching.topics()}
        wanted = {(alert.kind, ids.get(alert.title) if alert.story is None else alert.story) for alert in alerts}
        today.put_alerts(self._db, [row._replace(seen=1) for row in self._rows() if self._key(row)[:2] in wanted])

    def _rows(self) -> list[AlertRow]:
        return today.alerts(self._db, time.time() - _KEPT_DAYS * DAY)

    def _key(self, row: AlertRow) -> tuple[str, int, str]:
        return row.kind, stories.resolve(self._db, row.subject) if row.kind == "story" else row.subject, row.day

    def _described(self, rows: list[AlertRow]) -> list[Alert]:
        """Less those whose story or topic has since been muted or deleted."""
        keys = [self._key(row) for row in rows]
        listed = self._stories.listed([subject for kind, subject, _ in keys if kind == "story"])
        told = {story.id: story for story in listed if not story.muted}
        names = {topic.id: topic.name for topic in self._workspace.teaching.topics() if not topic.muted}
        alerts = []
        for row, (kind, subject, _) in zip(rows, keys, strict=True):
            if kind == "story" and (story := told.get(subject)):
                alerts.append(Alert(kind, story.title, subject, from_timestamp(row.time), story.documents))
            elif kind != "story" and subject in names:
                alerts.append(Alert(kind, names[subject], None, from_timestamp(row.time), row.documents))
        return alerts
