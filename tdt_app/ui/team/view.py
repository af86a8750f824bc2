"""The Team view: the disagreements to settle, or this copy's part of the work, and how far people agree."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt

from tdt_app.language import tr
from tdt_app.project import Project
from tdt_app.ui.kit import Change, Choice, Session, Table, View, command, formats
from tdt_app.ui.kit.widgets import EmptyState, button, card, column, frame, header, label, literal, pages, row, tooltip
from tdt_app.ui.team.card import Card, Question
from tdt_app.ui.team.merging import merge_copy
from tdt_app.ui.team.queue import Queue
from tdt_app.ui.team.sharing import ask_name, share_out

if TYPE_CHECKING:
    from tdt_app.project.team.agreement import Agreement
    from tdt_app.project.team.sharing import Part

_LISTED = 200


@dataclass
class Overview:
    queues: dict[str, list[Question]]
    part: "Part | None"
    agreement: "list[Agreement]"
    criteria: dict[str, str]  # by topic


class TeamView(View):
    watches = Change.DOCUMENTS | Change.LABELS | Change.TOPICS | Change.MARKS
    pause_ms = 250

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.queue, self.card = Queue(session, self), Card(session)
        self._overview = Overview({}, None, [], {})
        self._wanted: str | None = None  # the queue that the analyst chose
        self._on_card: object = None
        self.queues = Choice(tr("Queue"), {"disagreements": tr("Disagreements"), "part": tr("My part")})
        self.name = button("", lambda: ask_name(session, self), icon="account-outline", role="link")
        self.to_monitor = button(tr("Label them in the Monitor"), self._list_part, role="primary")
        self.empty = EmptyState("account-multiple-outline", "", "", self.to_monitor)
        self.pages = pages(self.empty, self.card)
        self.left, self.list = label(role="heading"), Table(tr("Queue"), 2)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        headings = [tr("Topic"), tr("People"), tr("Same"), tr("Differ"), "α"]
        self.agreement = Table(tr("Agreement"), headings, numeric=[2, 3, 4], stretch=1)
        reading = tr("Krippendorff's α is 1 for full agreement and 0 for chance. Settling does not change it.")
        self.waiting = card("", self.left, self.list)
        self.measured = card(tr("Agreement"), self.agreement, label(reading, "caption", wrap=True))
        self.side = frame(column((self.waiting, 1), (self.measured, 1), spacing=12))
        self.side.setFixedWidth(430)
        share = button(tr("Share out the work…"), lambda: share_out(session, self), icon="call-split")
        merge = button(tr("Merge a colleague's copy…"), lambda: merge_copy(session, self), icon="call-merge")
        body = row((frame(column(self.pages, margins=18), "card"), 1), self.side, margins=14, spacing=12)
        self.setLayout(column(header(tr("Team"), self.queues, None, self.name, share, merge), (body, 1), spacing=0))
        for widget in (self.queues, self.side, self.to_monitor):
            widget.hide()
        command(self, tr("Next document"), lambda: self.queue.step(1), "J")
        command(self, tr("Previous document"), lambda: self.queue.step(-1), "K")
        self.card.answered.connect(self.queue.answer)
        self.card.skipped.connect(self.queue.skip)
        self.list.chosen.connect(self.queue.go_to)
        self.queues.activated.connect(lambda: self.reveal(self.queues.value))
        self.queue.moved.connect(self._show_current)
        self.queue.written.connect(self.invalidate)

    def reveal(self, queue: str | None = None) -> None:
        self._wanted = queue
        self.invalidate()

    def refresh(self) -> None:
        project, version = self.session.project, self.queue.version
        self.fetch(lambda: _overview(project), lambda overview: self._show(overview, version))

    def _show(self, overview: Overview, version: tuple[int, int]) -> None:
        self._overview, part = overview, overview.part
        author = formats.shortened(self.session.project.team.author, 24)
        self.name.setText(literal(tr("Signing as {name}", name=author)))
        self.queues.setVisible(part is not None)
        self.queues.pick(self._wanted or "part" if part else "disagreements")
        items = self.agreement.set_rows(
            [
                [
                    formats.shortened(each.topic, 14),
                    " · ".join(each.people) if len(each.people) == 2 else tr("All {count}", count=len(each.people)),
                    formats.count(each.all_yes + each.all_no),
                    formats.count(each.differing),
                    "–" if each.alpha is None else f"{each.alpha:.2f}",
                ]
                for each in overview.agreement
            ]
        )
        for item, each in zip(items, overview.agreement, strict=True):
            item.setToolTip(0, tooltip(each.topic))
            item.setToolTip(2, tooltip(tr("{yes:,} yes, {no:,} no", yes=each.all_yes, no=each.all_no)))
        self.measured.setVisible(bool(overview.agreement))
        self.queue.fill(overview.queues[self.queues.value], version)

    def _show_current(self) -> None:
        question, document, questions = self.queue.current, self.queue.document, self.queue.questions
        first = max(questions.index(question) - _LISTED // 2, 0) if question else 0
        listed = questions[first : first + _LISTED]
        self.list.set_rows(
            [[each.title, formats.shortened(each.topic, 16)] for each in listed], [q.key for q in listed]
        )
        if self.queues.value == "part":
            self.left.setText(tr("Left to judge: {count:,}", count=len(questions)))
        else:
            self.left.setText(tr("Disagreements to settle: {count:,}", count=len(questions)))
        self.waiting.setVisible(bool(questions))
        self.side.setVisible(bool(questions or self._overview.agreement))
        if question is None:
            self._show_empty()
        elif document:
            with QSignalBlocker(self.list):
                self.list.choose(question.key)
            if self._on_card != (shown := (question, self.session.theme.name)):  # or the text would scroll back
                self._on_card = shown
                self.card.show_question(question, document, self._overview.criteria.get(question.topic, ""))
            self.pages.setCurrentWidget(self.card)
            if self.hasFocus():
                self.card.setFocus()

    def _show_empty(self) -> None:
        part = self._overview.part if self.queues.value == "part" else None
        self.to_monitor.setVisible(bool(part and part.left and not part.topic))
        if part and part.left and not part.topic:
            self.empty.say(tr("Left to judge: {count:,}", count=len(part.left)), tr("Give each document its topics."))
        elif part:
            self.empty.say(tr("Your part is done"), tr("Close the project, and send its file back to be merged."))
        elif self._overview.agreement:
            self.empty.say(tr("No disagreement is open"), tr("Colleagues get what you settled by merging your copy."))
        else:
            advice = tr(
                "Share out the work, and send each person their copy. Merge the copies when they come back, "
                "and settle here whatever two people judged differently."
            )
            self.empty.say(tr("Label as a team"), advice)
        self.pages.setCurrentWidget(self.empty)

    def _list_part(self) -> None:
        if part := self._overview.part:
            self.session.show_documents(part.left, tr("My part"))


def _overview(project: Project) -> Overview:
    team, library = project.team, project.library
    part, disputed = team.part(), [Question(d.id, d.topic, d.title, d.verdicts, d.notes) for d in team.disagreements()]
    own = []
    if part and part.topic:
        own = [Question(row.id, part.topic, row.headline) for row in library.rows(library.rows_of(part.left))]
    criteria = {topic: project.review.criteria(topic) for topic in {each.topic for each in disputed + own}}
    return Overview({"disagreements": disputed, "part": own}, part, team.agreement(), criteria)
