"""The reader. The text shows first, and the slower explanation follows."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import QPlainTextEdit, QStackedLayout, QTabWidget

from tdt_app.document import Document
from tdt_app.errors import NotFoundError
from tdt_app.language import tr
from tdt_app.project import Judgement, Project, Query, Row
from tdt_app.project.documents import hits
from tdt_app.ui.kit import Change, Session, Table, View, formats
from tdt_app.ui.kit.widgets import EmptyState, column, frame, splitter
from tdt_app.ui.reader import originals
from tdt_app.ui.reader.finder import Finder
from tdt_app.ui.reader.page import Page, facts_of, reflowed
from tdt_app.ui.reader.thread import Thread
from tdt_app.ui.reader.verdicts import Verdicts
from tdt_app.ui.reader.why import Why

if TYPE_CHECKING:
    from tdt_app.project.routing.explaining import Explanation

REPORTS_LISTED = 30


@dataclass
class Opened:
    row: Row
    document: Document
    text: str
    hits: list[tuple[int, int]]  # of the search


class Reader(View):
    watches = Change.LABELS | Change.TOPICS | Change.DECISIONS | Change.STORIES
    pause_ms = 1000
    shown = Signal()
    document_wanted = Signal(object)  # the analyst chose a related document

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.opened: Opened | None = None
        self._wanted: str | None = None
        self._prepared: tuple[str, str, Opened | None] | None = None
        self._notes: dict[int, str] = {}  # as typed, which may be ahead of what was read
        self._unsaved_note: tuple[int, str] | None = None
        self.page, self.why = Page(), Why(session)
        self.finder = Finder(session, self.page)
        self._evidence: list[tuple[int, int, float]] = []
        self.reports = Table(tr("Other reports of this story"), 2, numeric=[1])
        self.reports.setProperty("role", "flush")
        self.note = QPlainTextEdit(placeholderText=tr("Your note on this document. It is saved as you type."))
        self.note.setAccessibleName(tr("Note"))
        self.note.setTabChangesFocus(True)
        self.verdicts = Verdicts()
        self.tabs = QTabWidget()
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.addTab(self.why, tr("Why"))
        self.tabs.addTab(frame(column(self.reports, margins=(8, 4, 8, 0))), tr("Story"))
        self.tabs.addTab(frame(column(self.note, margins=10)), tr("Note"))
        self.tabs.addTab(frame(column(self.verdicts, margins=(8, 4, 8, 0))), tr("Verdicts"))
        advice = tr(
            "Choose one in the list, or move with J and K.\nY accepts its topic, N rejects it, and T chooses another."
        )
        self.empty = EmptyState("text-box-outline", tr("No document is open"), advice)
        text = frame(column(self.finder, (self.page, 1), spacing=0))
        panes = splitter("reader", (text, 410), (frame(column(self.tabs), "surface"), 200), vertical=True)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(frame(column(self.empty), "surface"))
        self._stack.addWidget(panes)
        # Someone who holds down a key to skim needs no explanation of each document passed.
        self._settled = QTimer(self, singleShot=True, interval=90)
        self._settled.timeout.connect(self.refresh_if_due)
        self._typing = QTimer(self, singleShot=True, interval=600)
        self._typing.timeout.connect(self.save_note)
        self.finder.moved.connect(lambda: self._mark(self._evidence))
        self.note.textChanged.connect(self._note_typed)
        self.tabs.currentChanged.connect(self._read_verdicts)
        self.why.picker.picked.connect(self._explain)
        self.why.document_wanted.connect(self.document_wanted)
        self.reports.opened.connect(self.document_wanted)
        self.thread_list = Thread(session, self.tabs)
        self.thread_list.wanted.connect(self.document_wanted)
        session.theme_changed.connect(self._write_page)
        session.closing.connect(self.save_note)
        session.changed.connect(self._read_notes)

    def show_document(self, id: str | None, topic: str | None = None, search: str = "") -> None:
        """`topic` is the one to explain; by default, the document's likeliest. The words of `search` are marked."""
        self.save_note()
        self._wanted, project = id, self.session.project
        if id is None:
            self._show(None, None)
        elif self._prepared and self._prepared[:2] == (id, search):
            self._show(self._prepared[2], topic)
        else:
            self.session.read(
                self,
                lambda: _open(project, id, search),
                lambda opened: self._show(opened, topic),
                key="text",
                lane="quick",
            )

    def prepare(self, id: str, search: str = "") -> None:
        """Read the document that is likely to be next, so that it shows without a wait."""

        def keep(opened: Opened | None) -> None:
            self._prepared = id, search, opened

        self._prepared = None
        self.session.read(self, lambda: _open(self.session.project, id, search), keep, key="next", lane="quick")

    def refresh(self) -> None:
        if self.opened is None:
            return
        row, library = self.opened.row, self.session.project.library
        self.thread_list.show_around(self.opened.document)

        def reports() -> tuple[Row, int, list[Row]]:
            now = next(iter(library.rows([row.row])), row)  # stories merge and split, and labels come
            others = [each for each in library.find(Query(story=now.story)) if each != row.row]
            return now, len(others), library.rows(others[:REPORTS_LISTED])

        self.session.read(self, reports, self._show_reports, key="reports")
        self._read_verdicts()
        self._explain()

    def open_original(self) -> None:
        if opened := self.opened:
            self.session.read(self, lambda: originals.locate(self.session.project, opened.document), originals.show)

    def edit_note(self) -> None:
        self.tabs.setCurrentIndex(2)
        self.note.setFocus()

    def save_note(self) -> None:
        note, library = self._unsaved_note, self.session.project.library
        self._unsaved_note = None
        if note:
            row, text = note

            def save() -> None:
                for id in library.ids_of([row]):  # the id passes to another document if its file is overwritten
                    library.note(id, text)

            self.session.write(save, Change.MARKS)

    def _read_verdicts(self) -> None:
        """Only while they are in sight, since the first call reads the whole log."""
        if (opened := self.opened) is None or not self.verdicts.isVisibleTo(self.tabs):
            return
        team = self.session.project.team

        def work() -> list[Judgement]:
            with suppress(NotFoundError):  # the document has just gone
                return team.judgements(opened.row.id)
            return []

        def then(judgements: list[Judgement]) -> None:
            if opened is self.opened:
                self.verdicts.show_judgements(judgements)

        self.session.read(self, work, then, key="verdicts")

    def _read_notes(self, change: Change) -> None:
        """Read the notes again, since an undo or a merge may have changed them."""
        if not change & Change.MARKS or (opened := self.opened) is None:
            return
        library, typed = self.session.project.library, dict(self._notes)

        def show(rows: list[Row]) -> None:
            if typed == self._notes and not self._unsaved_note:
                self._notes = {row.row: row.note for row in rows}
                if self.opened and (note := self._notes.get(self.opened.row.row)) not in (
                    None,
                    self.note.toPlainText(),
                ):
                    with QSignalBlocker(self.note):
                        self.note.setPlainText(note or "")

        shown = [each.row.row for each in (opened, self._prepared and self._prepared[2]) if each]
        self.session.read(self, lambda: library.rows(shown), show, key="notes", lane="write")

    def _note_typed(self) -> None:
        if self.opened:
            self._unsaved_note = self.opened.row.row, self.note.toPlainText()
            self._notes.update([self._unsaved_note])
            self._typing.start()

    def _show(self, opened: Opened | None, topic: str | None) -> None:
        if opened and opened.row.id != self._wanted:
            return
        self.save_note()
        self.opened = opened
        self._stack.setCurrentIndex(opened is not None)
        if opened:
            self._write_page()
            with QSignalBlocker(self.note), QSignalBlocker(self.why.picker):
                self.note.setPlainText(note := self._notes.get(opened.row.row, opened.row.note))
                self.why.picker.pick(topic or _likeliest(opened.row))
            self.tabs.setTabText(2, tr("Note") + (" •" if note else ""))
            self.why.show_nothing()
            self.verdicts.clear()
            self._is_stale = True
            self._settled.start()
        self.shown.emit()

    def _write_page(self) -> None:
        if (opened := self.opened) is None:
            return
        row = opened.row
        novelty = tr("First report of its story") if row.is_new else ""
        facts = facts_of(row.date or row.arrived, row.outlet, novelty, _recognition(opened.document))
        self.page.show_text(row.headline, facts, opened.text, opened.document)
        self.page.unfold(start for start, _ in opened.hits)
        self._evidence = []
        self.finder.show_text(opened.text, opened.hits)

    def _mark(self, evidence: list[tuple[int, int, float]]) -> None:
        self._evidence = evidence
        self.finder.mark(evidence)

    def _explain(self) -> None:
        opened, topic, routing = self.opened, self.why.picker.topic, self.session.project.routing
        self.why.picker.setVisible(bool(self.session.topics))
        if opened is None:
            return
        if topic is None:
            invitation = tr("Choose a topic to see why this is not in it.")
            no_topics = tr("Once you have a topic, this says why a document is in it or not.")
            self.why.show_nothing(invitation if self.session.topics else no_topics)
            self._mark([])
            return

        def work() -> Explanation | None:
            with suppress(NotFoundError):  # the topic or the document has just gone
                return routing.explain(opened.row.id, topic)
            return None

        def then(explanation: Explanation | None) -> None:
            if explanation and opened is self.opened and topic == self.why.picker.topic:
                self.why.show_explanation(explanation)
                self._mark(explanation.highlights)
                self.finder.show_evidence(explanation, topic in opened.row.topics | opened.row.unsure)

        self.session.read(self, work, then, key="why")

    def _show_reports(self, result: tuple[Row, int, list[Row]]) -> None:
        now, count, rows = result
        if self.opened is None or now.row != self.opened.row.row:
            return
        if self.why.picker.topic is None:
            self.why.picker.pick(_likeliest(now))
        self.tabs.setTabText(1, tr("Story") + (f"  +{formats.count(count)}" if count else ""))
        cells = [[each.headline, formats.short_date(each.date or each.arrived)] for each in rows]
        self.reports.set_rows(
            cells or [[tr("No other report of this story so far."), ""]], [each.id for each in rows] or None
        )
        self.reports.setEnabled(bool(rows))


def _recognition(document: Document) -> str:
    meta = document.meta or {}
    if isinstance(pages := meta.get("recognised_pages"), list):
        return tr("Text recognised from a scan on pages {pages}", pages=formats.some(list(map(str, pages))))
    return tr("Text recognised from a picture") if meta.get("recognised") else ""


def _likeliest(row: Row) -> str | None:
    return next(iter(row.topics | row.unsure | row.verdicts), None)


def _open(project: Project, id: str, search: str) -> Opened | None:
    try:
        document, (row,) = project.library.get(id), project.library.rows(project.library.rows_of([id]))
    except (NotFoundError, ValueError):  # deleted meanwhile
        return None
    text = reflowed(document.text)
    return Opened(row, document, text, hits.of_search(text, search))
