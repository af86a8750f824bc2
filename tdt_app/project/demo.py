"""The demonstration: a model-written, fictional stream, with a few topics already taught."""

import time
from collections import deque
from datetime import UTC, datetime, timedelta

import orjson

from tdt_app.document import Decision, Document
from tdt_app.engine.trends import DAY
from tdt_app.language import tr
from tdt_app.project.documents import intake
from tdt_app.project.labels import labelling
from tdt_app.project.state.workspace import Workspace
from tdt_app.resources import RESOURCES
from tdt_app.store import sources


class Demo:
    """For an empty project: `prepare` it once, then call `step` on a timer until nothing `remains`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        articles = [orjson.loads(line) for line in (RESOURCES / "demo" / "sample.jsonl").read_bytes().splitlines()]
        # The sample's ten days end now, so that its last stories are today's.
        self._start = datetime.now(UTC) - timedelta(hours=articles[-1]["hour"])
        known = 1 + max(place for place, article in enumerate(articles) if article["taught"])
        self._backlog, self._coming = articles[:known], deque(articles[known:])

    @property
    def remains(self) -> int:
        return len(self._coming)

    def prepare(self) -> None:
        """Add the first articles, and teach the topics from some of them."""
        self._list_outlets()
        self._add(self._backlog, backlog=True)
        taught = {article["id"]: article["labels"] for article in self._backlog if article["taught"]}
        labelling.teach(self._workspace, taught, origin="import", name=tr("Import labels"))
        self._workspace.rescorer.reroute()

    def step(self, count: int = 1) -> list[Decision]:
        """Let the next articles arrive."""
        with self._workspace.intake_lock:
            articles = [self._coming.popleft() for _ in range(min(count, self.remains))]
            return self._add(articles)

    def _list_outlets(self) -> None:
        """As feeds that have no address and are never due, so that nothing is fetched."""
        db, never = self._workspace.db, time.time() + 365 * DAY
        with db.write():
            for name in dict.fromkeys(article["source"] for article in (*self._backlog, *self._coming)):
                names = {"location": name, "scope": name, "name": name}
                group = tr("English") if name.isascii() else tr("Chinese")
                sources.insert(db, kind="feed", group_name=group, interval=DAY, not_before=never, **names)

    def _add(self, articles: list[dict], backlog: bool = False) -> list[Decision]:
        """The feeds count as checked when the last of these appeared."""
        db, documents = self._workspace.db, list(map(self._document, articles))
        decisions = intake.add(self._workspace, documents, backlog=backlog)
        latest = {each.source: each.date.timestamp() for each in documents if each.date}
        with db.write():
            for row in sources.listed(db) if latest else ():
                if row.scope == row.name:  # not one that the analyst added
                    sources.update(
                        db, row.id, checked=max(latest.values()), last_new=latest.get(row.name, row.last_new)
                    )
        return decisions

    def _document(self, article: dict) -> Document:
        date = self._start + timedelta(hours=article["hour"])
        return Document(article["text"], article["id"], article["title"], date, article["source"])
