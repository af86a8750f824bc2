"""File events, which wake a scan. Where there are none, as on a network share, scans are simply periodic."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePath

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from tdt_app.sources.folders.walking import is_passed_over


class FolderEvents(FileSystemEventHandler):
    """Calls `wake` when something changes under `root`.

    `being_written` holds the files that a writer still has open, on systems that report it.
    """

    def __init__(self, root: str, wake: Callable[[], None]) -> None:
        self.being_written: set[str] = set()
        self._open: set[str] = set()
        self._wake = wake
        self._observer = Observer()
        with suppress(OSError):  # No such folder, or the system has run out of watches.
            self._observer.schedule(self, root, recursive=True)
            self._observer.start()

    def close(self) -> None:
        if self._observer.is_alive():
            self._observer.stop()
            self._observer.join()

    def dispatch(self, event: FileSystemEvent) -> None:
        path, kind = str(event.src_path), event.event_type
        if event.is_directory:
            # A folder is "modified" by any file in it, the project's own included.
            if kind in ("created", "moved", "deleted"):
                self._wake()
            return
        if is_passed_over(PurePath(str(event.dest_path) or path).name):
            return
        if kind == "opened":
            self._open.add(path)
        elif kind == "modified" and path in self._open:
            self.being_written.add(path)
        elif kind in ("closed", "closed_no_write", "moved", "deleted"):
            self._open.discard(path)
            self.being_written.discard(path)
        if kind not in ("opened", "closed_no_write"):
            self._wake()
