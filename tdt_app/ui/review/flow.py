"""Which question is on screen. The next ones are fetched ahead, so that a key never waits for the filter."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal

from tdt_app.errors import NotFoundError
from tdt_app.language import tr
from tdt_app.ui.kit import Change, Session

if TYPE_CHECKING:
    from tdt_app.project.review import Aim, Question

T = TypeVar("T")
AHEAD = 6
Key = tuple[str, str]  # topic and id


class Flow(QObject):
    moved = Signal()
    stepped = Signal()  # there is a new step to undo, on the same question

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.topic: str | None = None
        self.aim: Aim = "teach"
        self.current: Question | None = None
        self.is_waiting = True  # with no `current`: more may come
        self._upcoming: list[Question] = []
        self._skipped: set[Key] = set()
        self._steps: list[tuple[Question, int | None]] = []  # with the number of its answer; None for a skip
        self._answers = self._saved = 0  # writes end in order, so two counts tell which are still on their way
        self._recent: dict[Key, int] = {}  # answers that a fetch may not have seen
        self._actions: dict[int, int] = {}  # each answer's action in the project's history

    @property
    def can_undo(self) -> bool:
        return bool(self._steps)

    def restart(self, topic: str | None, aim: "Aim") -> None:
        self.topic, self.aim, self.current, self.is_waiting = topic, aim, None, True
        self._upcoming, self._steps, self._skipped = [], [], set()
        self.moved.emit()

    def fetch(self) -> None:
        review, topic, aim, saved = self._session.project.review, self.topic, self.aim, self._saved
        passed = set(self._skipped)

        def take(questions: "list[Question]") -> None:
            if (topic, aim) != (self.topic, self.aim):
                return
            self._recent = {key: number for key, number in self._recent.items() if number > saved}
            gone = {*self._recent, *self._skipped, *([_key(self.current)] if self.current else [])}
            self._upcoming = [question for question in questions if _key(question) not in gone]
            self.is_waiting = bool(questions)
            if self.current is None:
                self._advance()

        self.read(lambda: review.queue(topic, aim, AHEAD, passed), take, "questions")

    def read(self, work: Callable[[], T], then: Callable[[T], object], key: str) -> None:
        """Ask about the topic. If it has just been deleted or renamed, the picker is about to move on."""

        def attempt() -> list[T]:
            try:
                return [work()]
            except NotFoundError:
                return []

        self._session.read(self, attempt, lambda results: [then(result) for result in results], key=key)

    def answer(self, relevant: bool, together: bool, other: str | None = None, reason: str = "") -> None:
        if (question := self.current) is None:
            return
        review = self._session.project.review
        self._recent[_key(question)] = self._write(
            question,
            lambda: review.answer(question, relevant, other=other, together=together, reason=reason),
            Change.LABELS if other is None else Change.LABELS | Change.TOPICS,
        )
        self._advance()

    def mark(self, question: "Question", work: Callable[[], object]) -> None:
        """Write a star or a note, as a step that `undo` takes back like an answer."""

        def action() -> int:
            work()
            return self._session.project.history.position()

        self._write(question, action, Change.MARKS)
        self.stepped.emit()

    def skip(self) -> None:
        if (question := self.current) is None:
            return
        if self.aim == "prove":
            self._session.say(tr("A proof needs an answer for every document. When in doubt, say yes."))
            return
        self._skipped.add(_key(question))
        self._steps.append((question, None))
        self._session.write(
            lambda: self._session.project.review.skip(question), Change.NOTHING, lambda _: self.fetch(), owner=self
        )
        self._advance()

    def undo(self) -> None:
        """Take back the last step, and go to its question."""
        if not self._steps:
            return
        question, number = self._steps.pop()
        self._skipped.discard(_key(question))
        if self.current and self.current is not question:
            self._upcoming.insert(0, self.current)
        self.current = question
        self.moved.emit()
        if number is not None:
            history = self._session.project.history
            self._session.write(
                lambda: history.undo(self._actions.get(number, 0)),
                Change.UNDOABLE,
                self._undone,
                owner=self,
            )

    def _write(self, question: "Question", action: Callable[[], int], changes: Change) -> int:
        """Returns the step's number."""
        self._answers = number = self._answers + 1
        self._steps.append((question, number))

        def save() -> None:
            try:
                self._actions[number] = action()
            finally:
                self._saved = number

        self._session.write(save, changes)
        return number

    def _undone(self, name: str | None) -> None:
        if name is None:
            self._session.say(tr("Something else was done since that answer. Use Undo in the Edit menu."))
            self.restart(self.topic, self.aim)
            self.fetch()

    def _advance(self) -> None:
        self.current = self._upcoming.pop(0) if self._upcoming else None
        self.moved.emit()


def _key(question: "Question") -> Key:
    return question.topic, question.id
