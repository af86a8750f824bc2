"""A queue of questions, worked by keyboard. Each answer shows at once, and is written in order behind it."""

from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from tdt_app.errors import NotFoundError
from tdt_app.ui.kit import Change, Session
from tdt_app.ui.team.card import Question, Shown

_READ_AHEAD = 6


class Queue(QObject):
    moved = Signal()
    written = Signal()  # an answer is on disk, so the questions should be read again

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.questions: list[Question] = []
        self.current: Question | None = None
        self._documents: dict[str, Shown] = {}
        self._skipped: dict[tuple[str, str], int] = {}  # in order
        self._answers = self._unwritten = 0

    @property
    def document(self) -> Shown | None:
        """The current question's, once it has been read."""
        return self._documents.get(self.current.id) if self.current else None

    @property
    def version(self) -> tuple[int, int]:
        """Questions that were read under another version may include some that are answered."""
        return self._answers, self._unwritten

    def fill(self, questions: list[Question], version: tuple[int, int]) -> None:
        if version == self.version and not self._unwritten:
            known = {question.key for question in self.questions}
            self.questions = sorted(questions, key=lambda question: self._skipped.get(question.key, 0))
            back = [question for question in self.questions if question.key not in known]
            # One question that comes back was undone, and is asked again at once.
            self.go_to(back[0].key if len(back) == 1 else self.current.key if self.current else None)

    def go_to(self, key: tuple[str, str] | None) -> None:
        """Or to the first, if that is not in the queue."""
        self._go(next((place for place, question in enumerate(self.questions) if question.key == key), 0))

    def step(self, by: int) -> None:
        if self.current:
            self._go(min(max(self.questions.index(self.current) + by, 0), len(self.questions) - 1))

    def skip(self) -> None:
        if question := self.current:
            self._skipped[question.key] = max(self._skipped.values(), default=0) + 1
            self.questions.append(question)
            self._drop(question)

    def answer(self, relevant: bool) -> None:
        if (question := self.current) is None or self.document is None:  # it was not on show yet
            return
        project = self._session.project

        def work() -> None:
            project.judge([(question.id, project.topics[question.topic].name, relevant)])

        def ended(sentence: str | None) -> None:
            self._unwritten -= 1
            self.written.emit()
            if sentence:
                self._session.complain(sentence)

        self._answers += 1
        self._unwritten += 1
        self._session.write(work, Change.LABELS, ended, owner=self, failed=ended, say=question.said(relevant))
        self._drop(question)

    def _drop(self, question: Question) -> None:
        place = self.questions.index(question)
        del self.questions[place]
        self._go(place if place < len(self.questions) and self.questions[place] != question else 0)

    def _go(self, place: int) -> None:
        self.current = self.questions[place] if self.questions else None
        near = [question.id for question in self.questions[max(place - 1, 0) : place + _READ_AHEAD]]
        self._documents = {id_: self._documents[id_] for id_ in near if id_ in self._documents}
        if missing := [id_ for id_ in near if id_ not in self._documents]:
            self._session.read(self, lambda: self._read(missing), self._keep, key="documents", lane="quick")
        self.moved.emit()

    def _read(self, ids: list[str]) -> dict[str, Shown]:
        library, found = self._session.project.library, {}
        for id_ in ids:
            with suppress(NotFoundError):  # deleted meanwhile
                for row in library.rows(library.rows_of([id_])):
                    found[id_] = Shown(library.get(id_), row.outlet)
        return found

    def _keep(self, documents: dict[str, Shown]) -> None:
        self._documents |= documents
        self.moved.emit()
