"""What the watching of a folder and of a feed have in common: a thread that may be abandoned, and a way in."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from tdt_app.document import Decision, Document
from tdt_app.errors import CancelledError, TdtError
from tdt_app.language import tr
from tdt_app.project.documents import intake
from tdt_app.project.sources.types import Listener, Update
from tdt_app.project.state.workspace import Workspace
from tdt_app.sources import Problem
from tdt_app.sources.parsing.pool import Parsers
from tdt_app.sources.records import content_key
from tdt_app.store import documents, sources

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Post:
    """What a watch works with. The project is touched only inside the `gate`."""

    workspace: Workspace
    gate: threading.RLock
    parsers: Parsers
    listener: Listener


class Watch:
    """A dead server or share can hold a thread for long. So stopping waits only for the gate, not the thread."""

    def __init__(self, post: Post, row: sources.SourceRow, once: bool) -> None:
        self.post, self.row, self.once = post, row, once
        self.db = post.workspace.db
        self.failed = False
        self.wake = threading.Event()
        self._stopped = threading.Event()
        self.thread = threading.Thread(target=self._run, name=f"tdt-{row.kind}-{row.id}", daemon=True)

    def work(self) -> None:
        raise NotImplementedError

    def stop(self) -> None:
        self._stopped.set()
        self.wake.set()

    def rest(self, seconds: float) -> None:
        if self._stopped.wait(seconds):
            raise CancelledError

    @contextmanager
    def inside(self) -> Iterator[None]:
        with self.post.gate:
            self.rest(0)
            yield

    def add(self, arrived: Sequence[Document], backlog: bool) -> list[Decision]:
        """Store documents, and return the decisions on those that were not there yet."""
        first = documents.count(self.db)
        return self.new_among(
            intake.add(self.post.workspace, self.items(arrived), backlog=backlog, revive=False), first
        )

    def items(self, arrived: Sequence[Document]) -> Sequence[Document]:
        """The documents, or the items that they are cut into if the source holds bulletins."""
        return list(segmented(arrived)) if self.row.segment else arrived

    def new_among(self, decisions: Sequence[Decision], first: int) -> list[Decision]:
        """Those on documents stored from this row on."""
        rows = documents.find(self.db, [decision.id for decision in decisions])
        new = {decision.id: decision for decision in decisions if rows.get(decision.id, (-1,))[0] >= first}
        if new:
            sources.update(self.db, self.row.id, last_new=time.time())
        return list(new.values())

    def tell(self, decisions: Sequence[Decision] = (), backlog: bool = False, problems: Sequence[Problem] = ()) -> None:
        self.post.listener(Update(self.row.id, decisions, backlog, problems))

    def _run(self) -> None:
        try:
            self.work()
        except CancelledError:
            pass
        except Exception as error:
            self.failed = True
            if not isinstance(error, TdtError):
                _log.exception("Watching %s failed", self.row.location)
            message = str(error) if isinstance(error, TdtError) else tr("An unexpected error stopped the reading.")
            with suppress(CancelledError), self.inside():
                with suppress(TdtError):  # The cause may be a full disk.
                    sources.update(self.db, self.row.id, error=message)
                self.tell(problems=[Problem(self.row.location, "busy", message)])


def segmented(bulletins: Iterable[Document]) -> Iterator[Document]:
    from tdt_app.engine.stories import segment

    for bulletin in bulletins:
        items = segment(bulletin.text)
        if len(items) < 2:
            yield bulletin
            continue
        meta = {**(bulletin.meta or {}), "part_of": bulletin.title or bulletin.id}
        for text in items:
            # Named by its words and not its place, so that an item put in above it changes nothing.
            yield replace(bulletin, id=f"{bulletin.id}/{content_key(text)}", title="", text=text, meta=meta)
