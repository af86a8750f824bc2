"""What the analyst does to the selected documents. Each change shows at once, and is then written in order."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QObject, QTimer

from tdt_app.language import tr
from tdt_app.project import Doubt, Query, Row
from tdt_app.ui.kit import Change, Session, confirm, formats
from tdt_app.ui.monitor.document_list import DocumentList

Verdicts = Callable[[Row], dict[str, bool]]


class Corrections(QObject):
    def __init__(self, session: Session, documents: DocumentList) -> None:
        super().__init__(documents)
        self.session, self.documents = session, documents
        self.doubted: dict[int, Doubt] = {}  # by row, in the list of doubted labels
        self._library = session.project.library
        self._seen: set[int] = set()
        self._dwell = QTimer(self, singleShot=True, interval=400)
        self._dwell.timeout.connect(self.save_seen)
        session.closing.connect(self.save_seen)

    def topic_in_question(self, row: Row) -> str | None:
        return self.doubted[row.row].topic if row.row in self.doubted else self.documents.topic

    def in_question(self, row: Row) -> list[str]:
        """The topics that Accept and Reject judge: the list's, else the document's unsure ones, else its own."""
        topic = self.topic_in_question(row)
        return [topic] if topic else list(row.unsure or row.topics or (row.verdicts if len(row.verdicts) == 1 else ()))

    def answer(self, relevant: bool) -> None:
        """Accept or reject, and move on."""
        rows, current = self.documents.selected_keys(), self.documents.current
        if len(rows) == 1 and current and not self.in_question(current):
            self.session.say(tr("No topic is suggested for this document. Press T or a number key to choose one."))
            return
        topic, doubted = self.documents.topic, self.doubted
        named = self.in_question(current) if len(rows) == 1 and current else [topic] if topic else []
        if named:
            self._judge(lambda _: dict.fromkeys(named, relevant), _said(named, relevant))
        else:
            said = tr("Accepted.") if relevant else tr("Rejected.")
            self._judge(
                lambda row: dict.fromkeys(
                    [doubted[row.row].topic] if row.row in doubted else row.unsure or row.topics, relevant
                ),
                said,
            )
        if len(rows) == 1:
            self.documents.step(1)

    def add_to(self, topic: str, relevant: bool = True) -> None:
        self._judge(lambda _: {topic: relevant}, _said([topic], relevant))

    def toggle(self, topic: str) -> None:
        """Add the selection to the topic; or remove it, if the analyst had put the current document there."""
        current = self.documents.current
        self.add_to(topic, not (current and current.verdicts.get(topic)))

    def move_to(self, topic: str) -> None:
        said = tr("Moved to “{topic}”.", topic=topic)
        self._judge(lambda row: dict.fromkeys(row.topics | row.unsure, False) | {topic: True}, said)

    def none_of_mine(self) -> None:
        topics = [topic.name for topic in self.session.topics]
        if topics:
            self._judge(lambda _: dict.fromkeys(topics, False), tr("In none of your topics."))

    def clear_labels(self) -> None:
        if keys := self.documents.selected_keys():
            self.session.rerouter.judged, library = set(keys), self._library
            said = tr("Labels cleared.")
            self._write(
                keys,
                lambda row: row.verdicts.clear(),
                lambda: library.unlabel(library.ids_of(keys)),
                Change.LABELS,
                said,
            )

    def toggle_star(self) -> None:
        keys, on = self.documents.selected_keys(), not (self.documents.current and self.documents.current.starred)
        library = self._library
        self._write(
            keys, lambda row: setattr(row, "starred", on), lambda: library.star(library.ids_of(keys), on), Change.MARKS
        )

    def toggle_read(self) -> None:
        self.save_seen()
        keys, read = self.documents.selected_keys(), not (self.documents.current and self.documents.current.read)
        with_folded = self._with_folded(keys)
        self._write(
            keys, lambda row: setattr(row, "read", read), lambda: self._set_read(with_folded(), read), Change.MARKS
        )

    def note_seen(self, row: Row) -> None:
        """Queue a read mark. The marks are written together once the analyst stops skimming."""
        if not row.read:
            self._seen.add(row.row)
            if not self._dwell.isActive():
                self._dwell.start()

    def save_seen(self) -> None:
        """Write the queued read marks, outside the undo log."""
        seen, self._seen, library = list(self._seen), set(), self._library
        with_folded = self._with_folded(seen)
        self._write(
            seen,
            lambda row: setattr(row, "read", True),
            lambda: library.note_seen(library.ids_of(with_folded())),
            Change.MARKS,
        )

    def mark_story_read(self) -> None:
        if current := self.documents.current:
            self.mark_all_read(Query(story=current.story))
            self.documents.step(1)

    def mark_all_read(self, query: Query) -> None:
        """Documents that arrived after the list was last shown stay unread."""
        self.save_seen()
        newest, session = self.documents.contents.newest, self.session

        def then(count: int) -> None:
            if count:
                session.stepped.emit(
                    tr("Marked {documents} as read.", documents=formats.documents(count)), Change.MARKS
                )
            else:
                session.say(tr("All of them had been read."))

        session.write(
            lambda: self._set_read([row for row in self._library.find(query) if row <= newest], True),
            Change.MARKS,
            then,
        )

    def delete(self) -> None:
        if not (keys := self.documents.selected_keys()):
            return
        session, library, what = self.session, self._library, formats.documents(len(keys))

        def wipe() -> None:
            session.job(
                tr("Deleting"),
                lambda _: library.delete(library.ids_of(keys)),
                lambda _: session.say(tr("Deleted {documents}.", documents=what)),
                changes=Change.DOCUMENTS | Change.LABELS | Change.STORIES,
            )

        warning = tr(
            "Delete {documents} from this project, with the labels and notes? This cannot be undone. "
            "The original files are not touched.",
            documents=what,
        )
        confirm(self.documents, tr("Delete documents"), warning, tr("Delete"), wipe)

    def _judge(self, verdicts: Verdicts, said: str) -> None:
        keys, project, loaded = self.documents.selected_keys(), self.session.project, self.documents.contents.rows
        if not keys:
            return
        # Take the topics from the rows on screen: the filter may decide otherwise before the write runs.
        known = {key: verdicts(loaded[key]) for key in loaded.keys() & keys}

        def work() -> None:
            # The ids are read afresh: a file that has been overwritten since has passed its id on.
            said = (
                (row.id, known[row.row] if row.row in known else verdicts(row)) for row in project.library.rows(keys)
            )
            project.judge([(id, *verdict) for id, given in said for verdict in given.items()])

        self.session.rerouter.judged = set(keys)
        said = said if len(keys) == 1 else f"{formats.documents(len(keys))}: {said}"
        self._write(keys, lambda row: _apply(row, known[row.row]), work, Change.LABELS, said)

    def _with_folded(self, keys: list[int]) -> Callable[[], list[int]]:
        """For the writer's thread: these rows, and the duplicates that the list now folds under them."""
        return partial(self._library.with_copies, keys) if self.documents.fold == "copies" else keys.copy

    def _set_read(self, keys: list[int], read: bool) -> int:
        """On the writer's thread. Returns how many documents it changed."""
        return self._library.mark_read(self._library.ids_of(keys), read)

    def _write(
        self, keys: list[int], show: Callable[[Row], object], work: Callable[[], object], change: Change, said: str = ""
    ) -> None:
        """The rows show the change at once. `said` is shown only when it is on disk."""
        if not keys:
            return
        release = self.documents.contents.edit(keys, show)

        def ended(_: object = None) -> None:
            release()
            self.documents.load()

        def failed(sentence: str) -> None:
            ended()
            self.session.complain(sentence)

        self.session.write(work, change, ended, owner=self, say=said, failed=failed)


def _apply(row: Row, verdicts: dict[str, bool]) -> None:
    row.verdicts |= verdicts
    for topic, relevant in verdicts.items():
        probability = row.unsure.pop(topic, row.topics.pop(topic, 1.0))
        if relevant:
            row.topics[topic] = probability


def _said(topics: Iterable[str], relevant: bool) -> str:
    names = "”, “".join(topics)
    return tr("Added to “{topic}”.", topic=names) if relevant else tr("Kept out of “{topic}”.", topic=names)
