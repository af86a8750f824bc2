"""Adding, changing and monitoring sources."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tdt_app import open_projects
from tdt_app.errors import InputError, NotFoundError
from tdt_app.language import tr
from tdt_app.project.files import output
from tdt_app.project.sources import feed_names
from tdt_app.project.sources.problems import Problems
from tdt_app.project.sources.types import USUAL_INTERVAL, Listener, Source
from tdt_app.project.state.workspace import Workspace
from tdt_app.sources import Columns, Problem, limits
from tdt_app.sources.decoding import read_at_most
from tdt_app.sources.feeds.addresses import is_address, normalised
from tdt_app.sources.feeds.opml import Subscription, read_opml, write_opml
from tdt_app.sources.folders.walking import printable
from tdt_app.sources.parsing.pool import Parsers
from tdt_app.sources.preview import Preview, preview, subfolders
from tdt_app.store import feeds, identity, problems, sources
from tdt_app.store.database import as_json

if TYPE_CHECKING:
    from tdt_app.project.sources.monitor import Monitor
    from tdt_app.sources.feeds.discovery import FoundFeed

Location = str | os.PathLike[str]
_LONGEST_INTERVAL = 366 * 86_400


class Sources:
    """Iterating gives each `Source`, by group and name. Nothing is read until `start` or `check_once`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._db = workspace, workspace.db
        self._gate = threading.RLock()
        self._monitor: Monitor | None = None
        self.problems = Problems(workspace, self._changing)
        workspace.on_close.callback(self.stop)

    def __iter__(self) -> Iterator[Source]:
        counts = problems.counts(self._db)
        return (Source.of(row, counts.get(row.id, 0)) for row in sources.listed(self._db))

    def __getitem__(self, source: int) -> Source:
        return Source.of(self._row(source), problems.counts(self._db).get(source, 0))

    def address(self, source: int) -> str | None:
        """A feed's address, which nothing else gives away. A colleague's copy may have come without it."""
        return self._row(source).private_address

    def link(self, id: str) -> str | None:
        """A document's link for opening it, even where its `url` is withheld because it repeats a feed's address."""
        return feeds.link(self._db, self._workspace.rows_of([id])[0])

    def add(self, place: Location, **settings: Any) -> Source:
        """Watch a folder or a feed's address, with any settings that `update` takes. A known one stays the same."""
        kind = "feed" if isinstance(place, str) and is_address(place) else "folder"
        where = _located(kind, place)
        with self._gate, self._db.write(durable=True):
            if not (source := sources.id_at(self._db, where)):
                folder = {"location": where, "scope": where, "name": Path(where).name or where}
                names = feed_names.new_feed(self._db, where) if kind == "feed" else folder
                source = sources.insert(self._db, kind=kind, interval=USUAL_INTERVAL[kind], **names)
            return self.update(source, **settings)

    def update(
        self,
        source: int,
        *,
        name: str | None = None,
        group: str | None = None,
        interval: float | None = None,
        paused: bool | None = None,
        full_text: bool | None = None,
        segment: bool | None = None,
        columns: Columns | None = None,
    ) -> Source:
        """Change the settings given. They apply to what is read from now on, and to files that had problems."""
        if interval is not None and not 1 <= interval <= _LONGEST_INTERVAL:
            raise InputError(tr("The interval must be between one second and a year."))
        values = {
            "name": " ".join(name.split()) or None if name else None,
            "group_name": group and " ".join(group.split()),
            "interval": interval,
            "paused": paused,
            "full_text": full_text,
            "segment": segment,
            "columns": columns and as_json(asdict(columns)),
        }
        with self._changing(source):
            row = self._row(source)
            sources.update(self._db, source, **{key: value for key, value in values.items() if value is not None})
            if row.kind == "feed" and values["name"] not in (None, row.name):
                feed_names.rename(self._db, row, str(values["name"]))
            if row.kind == "feed" and values["columns"] not in (None, row.columns):
                sources.update(self._db, source, next_check=0, etag="", modified="")
            if interval is not None and row.checked:
                sources.update(self._db, source, next_check=row.checked + interval)
            if row.kind == "folder" and values["columns"] not in (None, row.columns):
                for item in problems.items(self._db, source):
                    sources.outdate_in_ledger(self._db, source, item)
        return self[source]

    def relocate(self, source: int, place: Location) -> Source:
        """Point a source at its new folder or address. What it gave before is not taken for new."""
        with self._changing(source):
            row = self._row(source)
            where = _located(row.kind, place)
            if (other := sources.id_at(self._db, where)) not in (None, source):
                raise InputError(tr("Another source already watches {place}.", place=self._row(other).location))
            afresh = {"etag": "", "modified": "", "error": "", "failures": 0, "next_check": 0, "not_before": 0}
            sources.update(self._db, source, checked=None, **afresh)
            if row.kind == "folder":
                sources.update(self._db, source, location=where)
                identity.move_folder(self._db, row.location, where)
            else:
                sources.update(self._db, source, private_address=where)
                feed_names.rename(self._db, self._row(source), row.name)
        return self[source]

    def remove(self, source: int) -> None:
        """Stop watching. The source's documents and their labels stay."""
        with self._changing(source):
            sources.remove(self._db, self._row(source).id)

    def check_now(self, source: int | None = None) -> None:
        """Have the monitor visit a feed, or all, without waiting for the interval. Folders are always up to date."""
        for row in sources.listed(self._db):
            if source in (None, row.id) and row.kind == "feed":
                with self._changing(row.id):
                    sources.update(self._db, row.id, next_check=0, etag="", modified="")

    def start(self, listener: Listener = lambda _: None, *, once: bool = False) -> None:
        """Monitor all sources in the background. `listener` is called on other threads, and must return quickly."""
        from tdt_app.project.sources.monitor import Monitor

        self._db.require_writable()
        self.stop()
        self._monitor = Monitor(self._workspace, self._gate, listener, once)
        self._monitor.thread.start()

    def wait(self, seconds: float | None = None) -> bool:
        """Wait for the monitor to end, and say whether it has."""
        if monitor := self._monitor:
            monitor.thread.join(seconds)
        return not (monitor and monitor.thread.is_alive())

    def stop(self) -> None:
        if monitor := self._monitor:
            monitor.stop()
            self._monitor = None

    def check_once(self, listener: Listener = lambda _: None) -> None:
        """Visit each source one time, and return when all have been read."""
        self.start(listener, once=True)
        try:
            self.wait()
        finally:
            self.stop()

    def discover(self, address: str) -> list[FoundFeed]:
        """The feed at an address, or the feeds of the site there."""
        from tdt_app.sources.feeds.discovery import discover

        with Parsers(1) as parsers:
            return discover(address, parsers)

    def preview(self, paths: Iterable[Location], columns: Columns | None = None) -> Preview | None:
        """How the first table among these files, folders and archives would be read; None if there is no table."""
        return preview(paths, columns)

    def subfolders(self, paths: Iterable[Location]) -> list[str]:
        """Some of the topics that learning from subfolder names would make of these folders and archives."""
        return subfolders(paths)

    def import_opml(self, path: Location) -> tuple[int, int]:
        """Add a list's feeds with their groups. Returns how many were new, and how many had no usable address."""
        if open_projects.is_among(Path(path)):
            raise InputError(tr("It is the open project itself."))
        try:
            with Path(path).open("rb") as stream:
                listed = read_opml(read_at_most(stream, limits.FEED_BYTES))
        except OSError as error:
            raise InputError(str(Problem.of(str(path), error))) from error
        added, usable = 0, 0
        with self._gate, self._db.write(durable=True):
            for feed in listed:
                with suppress(InputError):
                    address = normalised(feed.address)
                    usable += 1
                    if not sources.id_at(self._db, address):
                        self.add(address, name=feed.name, group=feed.group)
                        added += 1
        return added, len(listed) - usable

    def export_opml(self, path: Location, addresses: Iterable[int] | None = None) -> int:
        """List the feeds with these ids; by default, those whose address can hold no key. Returns how many."""
        chosen = (
            [each for each in self if not each.has_credentials] if addresses is None else [self[n] for n in addresses]
        )
        listed = [Subscription(at, feed.name, feed.group) for feed in chosen if (at := self.address(feed.id))]
        with output.whole_file(Path(path), [self._db.path]) as scratch:
            scratch.write_text(write_opml(listed), encoding="utf-8")
        return len(listed)

    def _row(self, source: int) -> sources.SourceRow:
        if row := sources.find(self._db, source):
            return row
        raise NotFoundError(tr("There is no source number {number}.", number=source))

    @contextmanager
    def _changing(self, source: int) -> Iterator[None]:
        """A transaction after which the source is watched afresh."""
        with self._gate, self._db.write(durable=True):
            yield
            if self._monitor:
                self._monitor.restart(source)


def _located(kind: str, place: Location) -> str:
    if kind == "feed":
        return normalised(str(place))
    folder = os.path.realpath(Path(place).expanduser())
    if not str(place).strip() or not Path(folder).is_dir() or printable(folder) != folder:
        raise NotFoundError(tr("There is no folder at {path}.", path=printable(str(place))))
    return folder
