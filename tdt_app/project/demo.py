"""The demonstration: a model-written, fictional stream, with a few topics already taught."""

import threading
from collections import deque
from datetime import UTC, datetime, timedelta

import orjson

from tdt_app.document import Decision, Document
from tdt_app.language import tr
from tdt_app.project.documents import intake
from tdt_app.project.labels import labelling
from tdt_app.project.state.workspace import Workspace
from tdt_app.resources import RESOURCES


class Demo:
    """For an empty project: `prepare` it once, then call `step` on a timer until nothing `remains`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lock = threading.Lock()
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
        intake.add(self._workspace, map(self._document, self._backlog), backlog=True)
        taught = {article["id"]: article["labels"] for article in self._backlog if article["taught"]}
        labelling.teach(self._workspace, taught, origin="import", name=tr("Import labels"))
        self._workspace.rescorer.reroute()

    def step(self, count: int = 1) -> list[Decision]:
        """Let the next articles arrive."""
        with self._lock:
            articles = [self._coming.popleft() for _ in range(min(count, self.remains))]
            return intake.add(self._workspace, map(self._document, articles))

    def _document(self, article: dict) -> Document:
        date = self._start + timedelta(hours=article["hour"])
        return Document(article["text"], article["id"], article["title"], date, article["source"])
