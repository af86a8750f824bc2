"""What every view is given: the open project, a way to work on it, and signals of what has changed."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal

from tdt_app.language import tr
from tdt_app.progress import Progress
from tdt_app.ui.kit import theme
from tdt_app.ui.kit.changes import Change
from tdt_app.ui.kit.last_look import LastLook
from tdt_app.ui.kit.rerouter import Rerouter
from tdt_app.ui.kit.runner import Job, Lane, Runner, Task

if TYPE_CHECKING:
    from tdt_app.project import Project, Topic

T = TypeVar("T")


class Session(QObject):
    """Touch `project` only inside the work given to `read`, `write` and `job`, and widgets only outside it.

    Connect the signals to methods of widgets, not to lambdas: Qt then disconnects them with the widget.
    """

    changed = Signal(object)  # a Change
    topics_changed = Signal()  # `topics` has been read again, and differs
    theme_changed = Signal()
    said = Signal(str)
    stepped = Signal(str, object)  # what to say of a step that Undo would take back, and its Change
    saved = Signal(str, object)  # what to say of a file or folder that was written, and its Path
    complained = Signal(str)
    view_wanted = Signal(str, object)
    project_wanted = Signal(object, str, object)  # another project's path, a view, and what its `reveal` takes
    closing = Signal()  # the last moment to ask for a write

    def __init__(self, project: "Project", parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project = project
        self.topics: list[Topic] = []
        self._colours: dict[str, int] = {}
        self.runner = Runner(self)
        self.runner.failed.connect(self.complained)
        self.changed.connect(self._read_topics)
        self.rerouter = Rerouter(project, self.runner)
        self.rerouter.changed.connect(self.changed)
        self.rerouter.failed.connect(self.complained)
        self.changed.connect(self.rerouter.note_change)
        self._read_topics(Change.TOPICS)
        self.last_look = LastLook(self)
        self.read(self, lambda: project.library.recall("last look", -1), self.last_look.begin_after, lane="quick")
        self.closing.connect(self._save_last_look)

    @property
    def theme(self) -> theme.Theme:
        return theme.current()

    @property
    def is_importing(self) -> bool:
        return any(job.brings_documents for job in self.runner.jobs)

    def colour(self, topic: str) -> str:
        """The colour of the topic with this name."""
        return self.theme.colour(self._colours[topic]) if topic in self._colours else self.theme.muted

    def topic(self, name: str | None) -> "Topic | None":
        return next((each for each in self.topics if each.name == name), None)

    def read(
        self,
        owner: QObject,
        work: Callable[[], T],
        then: Callable[[T], object],
        *,
        key: str | None = None,
        failed: Callable[[str], object] | None = None,
        lane: Lane = "read",
    ) -> None:
        """Run `work`, and give its result to `then` if `owner` still exists.

        An owner's reads with one `key` never pile up or overtake: the last one asked for is the last one delivered.
        The "quick" lane is kept for what a key press waits on.
        """
        self.runner.submit(Task(work, then, failed, owner, key and (id(owner), key), lane=lane))

    def write(
        self,
        work: Callable[[], T],
        changes: Change,
        then: Callable[[T], object] | None = None,
        *,
        owner: QObject | None = None,
        say: str = "",
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Run a short write, after those asked for before it, and tell every view what it changed.

        `say` is shown once it is on disk, with Undo if it made a step.
        """

        def announce() -> T:
            before = self.project.history.position()
            try:
                result = work()
            finally:
                self.changed.emit(changes)
            # Emitted even with no text, because the Undo button on show would now undo a different step.
            if self.project.history.position() != before:
                self.stepped.emit(say, changes)
            elif say:
                self.said.emit(say)
            return result

        self.runner.submit(Task(announce, then, failed, owner, lane="write"))

    def job(
        self,
        title: str,
        work: Callable[[Progress], T],
        then: Callable[[T], object] | None = None,
        *,
        changes: Change = Change.NOTHING,
        owner: QObject | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> Job:
        """Run long work with progress and Cancel in the status bar. `then` is called only if it finishes."""

        def announce(progress: Progress) -> T:
            def report(done: int, total: int | None) -> None:
                if changes & Change.DOCUMENTS:  # an import's documents show as they come in
                    self.changed.emit(Change.DOCUMENTS)
                progress(done, total)

            try:
                return work(report)
            finally:
                self.changed.emit(changes)

        job = self.runner.start_job(title, announce, then=then, failed=failed, owner=owner)
        job.brings_documents = bool(changes & Change.DOCUMENTS)
        return job

    def say(self, text: str) -> None:
        self.said.emit(text)

    def say_saved(self, path: Path, text: str = "") -> None:
        """Say that a file or folder was written, and offer to show where."""
        self.saved.emit(text or tr("Saved {name}.", name=path.name), path)

    def complain(self, text: str) -> None:
        self.complained.emit(text)

    def show_view(self, name: str, **what: object) -> None:
        """Go to a view, and pass `what` to its `reveal`."""
        self.view_wanted.emit(name, what)

    def show_documents(self, ids: Sequence[str], title: str) -> None:
        """List these documents in the Monitor, where they can be read and labelled."""
        self.show_view("monitor", ids=list(ids), title=title)

    def _save_last_look(self) -> None:
        if self.last_look.is_known:
            self.write(partial(self.project.library.remember, "last look", self.last_look.seen), Change.NOTHING)

    def _read_topics(self, change: Change) -> None:
        if change & (Change.TOPICS | Change.LABELS | Change.DOCUMENTS):  # naming a topic in a label creates it
            self.read(self, lambda: list(self.project.topics), self._keep_topics, key="topics", lane="quick")

    def _keep_topics(self, topics: "list[Topic]") -> None:
        if topics != self.topics:
            self.topics, self._colours = topics, {topic.name: topic.colour for topic in topics}
            self.topics_changed.emit()
