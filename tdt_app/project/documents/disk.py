"""What lies at the places that documents came from, as one import or scan finds it."""

import filecmp
import os
import secrets
import stat
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from functools import cache

from tdt_app.document import Document, from_timestamp
from tdt_app.project.documents import incoming, likeness
from tdt_app.sources.folders.ledger import stamp_of
from tdt_app.store.identity import Stored

Reader = Callable[[list[str]], Iterable[Document]]
_OLD_FILE_SECONDS = 86_400


class Disk:
    """Make it before the files are read. It looks at each file once."""

    def __init__(self, read: Reader) -> None:
        self._read, self._began = read, time.time_ns()
        self._found: dict[str, tuple[str, int | None]] = {}
        self._digests: dict[str, set[int]] = {}  # by source, of the files that have been read again
        self._modified: dict[str, float] = {}
        self._were_read: set[str] = set()
        self.are_identical = cache(_are_identical)

    def file(self, source: str) -> str:
        """The file itself, or the archive that holds it."""
        return self._look(source)[0]

    def stamp(self, source: str) -> int | None:
        """It tells the states of the file apart. None if there is no such file."""
        return self._look(source)[1]

    def as_read(self, source: str) -> int:
        """The stamp for a document that has just been read, even if its file has gone since."""
        file, stamp = self._look(source)
        if stamp is None:
            self._found[source] = file, (stamp := secrets.randbits(63))
        return stamp

    def date_if_old(self, source: str) -> datetime | None:
        """When the file was last changed, if that was long ago: an old file that is copied in is no news."""
        changed = self._modified.get(self.file(source), 0)
        return from_timestamp(changed) if 0 < changed < time.time() - _OLD_FILE_SECONDS else None

    def is_unchanged(self, stored: Stored) -> bool:
        return stored.stamp == self.stamp(stored.source)

    def are_one_file(self, source: str, other: str) -> bool:
        """Whether two different paths lead to the same file."""
        with suppress(OSError):
            one, two = self.file(source), self.file(other)
            return one != two and os.path.samefile(one, two)  # noqa: PTH121
        return False

    def left(self, documents: Iterable[Stored]) -> set[Stored]:
        """Those whose files have gone, or no longer hold them. A file that has changed is read to find out."""
        doubtful = [stored for stored in documents if not self.is_unchanged(stored)]
        present = {self.file(stored.source) for stored in doubtful if self.stamp(stored.source) is not None}
        if unread := sorted(present - self._were_read):
            self._were_read.update(unread)
            for document in self._read(unread):
                self._digests.setdefault(document.source or "", set()).add(incoming.text_digest(document))
        return {stored for stored in doubtful if stored.digest not in self._digests.get(stored.source, ())}

    def holds_edit_of(self, document: Document) -> bool:
        source = document.source or ""
        found = self._read([self.file(source)]) if self.stamp(source) is not None else ()
        return any(each.source == source and likeness.is_edit(document, each) for each in found)

    def _look(self, source: str) -> tuple[str, int | None]:
        if source not in self._found:
            self._found[source] = self._first_look(source)
        return self._found[source]

    def _first_look(self, source: str) -> tuple[str, int | None]:
        with suppress(OSError, ValueError):
            # A path that is not absolute is from another computer.
            if os.path.isabs(source) and stat.S_ISREG((status := os.stat(source)).st_mode):  # noqa: PTH116, PTH117
                self._modified[source] = status.st_mtime
                # If it has changed since the reading began, nobody knows which state was read.
                is_steady = max(status.st_mtime_ns, status.st_ctime_ns) <= self._began
                return source, stamp_of(status) if is_steady else secrets.randbits(63)
        archive, inside, _ = source.rpartition("!")
        if inside and (found := self._look(archive))[1] is not None:
            return found
        return source, None


def _are_identical(one: str, other: str) -> bool:
    try:
        return filecmp.cmp(one, other, shallow=False)
    except OSError:
        return False
