"""What the use cases of one open project share."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tdt_app.author import login_name, saved_author
from tdt_app.errors import InputError, NotFoundError, StorageError, TdtError
from tdt_app.language import tr
from tdt_app.project.documents.incoming import stored_id
from tdt_app.project.labels.authorship import Authorship
from tdt_app.project.state.live_filter import DEFAULT_METHOD, LiveFilter
from tdt_app.project.state.rescorer import Rescorer
from tdt_app.project.state.review_order import ReviewOrder
from tdt_app.project.state.story_intake import StoryIntake
from tdt_app.project.state.teaching import Teaching
from tdt_app.project.state.term_cache import TermCache
from tdt_app.project.state.withholding import follow_merges
from tdt_app.store import Database, documents, identity, labels, settings
from tdt_app.store.journal import Change, Edit


class Workspace:
    """The open file, and the one owner of all that is derived from it.

    Labels reach the derived parts through `edit`, and new or revised documents through the intake. After any other
    change to the documents, call `invalidate`. docs/architecture.md gives the order of the locks.
    """

    def __init__(self, path: Path, readonly: bool, author: str | None, live: bool) -> None:
        self.db = Database(path, readonly)
        self.author = author or saved_author() or settings.get(self.db, "part", {}).get("person") or login_name()
        self.live = live
        self.terms = TermCache(self.db)
        self.teaching = Teaching(self.db)
        self.authorship = Authorship(self.db)
        self.filter = LiveFilter(self.db, self.terms, self.teaching)
        self.rescorer = Rescorer(self.db, self.terms, self.filter)
        self.review_order = ReviewOrder(self.db, self.terms, self.teaching)
        self.stories = StoryIntake(self.db, self.terms)
        self.intake_lock = threading.RLock()  # held while documents arrive or go; never taken inside a transaction
        self.on_close = ExitStack()  # unwound first: whatever has threads at work on this project
        self._closed = False
        # A window does this later, once it has painted. A classical filter may take minutes, so is fitted on demand.
        if not (readonly or live) and self.filter.method == DEFAULT_METHOD:
            self.prepare()

    @contextmanager
    def edit(self, name: str, kind: str = "do", target: int | None = None) -> Iterator[Edit]:
        """One undoable action, on disk when the block ends. One that changes nothing is not recorded."""
        edit = Edit(self.db)
        with self.db.write(durable=True):
            self.teaching.topics()  # loaded first, or another thread might load them as they were before the commit
            yield edit
            if edit.changes or kind != "do":
                edit.record(name, self.author, kind, target)
                self.teaching.apply(edit.changes)
                self.rescorer.show_verdicts(_judged_rows(edit.changes))
                self.stories.note_changes(edit.changes)
                follow_merges(self.db, self.rescorer, edit.changes)

    def invalidate(self) -> None:
        """Drop from memory all that is derived from the documents. Each part is loaded or fitted again when needed."""
        with self.intake_lock, self.filter.held():
            self.stories.reset()
            self.filter.reset()
            self.terms.reset()

    def rows_of(self, ids: Iterable[str]) -> list[int]:
        if isinstance(ids, str):
            raise InputError(tr("Give a list of ids, not one id."))
        wanted = list(map(stored_id, ids))
        found = {id_: row for id_, (row, _) in documents.find(self.db, wanted).items()}
        if unknown := [id_ for id_ in wanted if id_ not in found]:  # their files may have moved
            found |= {id_: stored[0].row for id_, stored in identity.by_former_id(self.db, unknown).items()}
        for id_ in wanted:
            if id_ not in found:
                raise NotFoundError(tr("There is no document with the id “{id}”.", id=id_))
        return [found[id_] for id_ in wanted]

    def prepare(self) -> None:
        """Load what the first correction would wait for. Any fault is left for the call that needs the filter."""
        with suppress(TdtError):
            self.filter.prepare()

    def settle(self) -> None:
        """Bring the stored decisions up to date, unless a window does that in its own time."""
        if self.db.readonly:
            self.rescorer.reroute_privately()
        elif not self.live:
            self.rescorer.reroute()

    def save_caches(self) -> None:
        with self.intake_lock:
            self.stories.save()
            self.filter.save()

    def close(self, settle: bool) -> None:
        if self._closed:
            return
        self._closed = True
        try:
            self.on_close.close()
            if not self.db.readonly:
                with suppress(StorageError):  # only caches are left to write, and a full disk may refuse them
                    if settle:
                        self.settle()
                    self.save_caches()
        finally:
            self.db.close()


def _judged_rows(changes: list[Change]) -> list[int]:
    column = {labels.VERDICTS: 1, labels.LABELLED: 0}
    return sorted({row[column[c.table]] for c in changes if c.table in column for row in (*c.removed, *c.added)})
