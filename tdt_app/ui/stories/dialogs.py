"""Dialogs about one story or one document."""

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from PySide6.QtGui import QColor, QTextCharFormat
from PySide6.QtWidgets import QTextEdit, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Change, Dialog, Session, Table, ask_text, formats, search_field
from tdt_app.ui.kit.widgets import label

if TYPE_CHECKING:
    from tdt_app.project.stories import Passage, Story

_SIMILAR = 30


def track_as_topic(session: Session, parent: QWidget, story: int) -> None:
    """Ask for a name, and make the story's documents the examples of that topic."""
    stories = session.project.stories

    def promote(name: str) -> None:
        said = tr("Now tracking “{name}”.", name=name)
        session.write(lambda: stories.promote(story, name), Change.TOPICS | Change.LABELS, say=said)

    def ask(title: str) -> None:
        ask_text(parent, tr("Track as a topic"), tr("Name"), title, promote)

    session.read(parent, lambda: stories.get(story).title, ask)


def show_similar(session: Session, owner: QWidget, document: str) -> None:
    """List in the Monitor the documents most like this one."""

    def show(found: list[tuple[str, float]]) -> None:
        if found:
            session.show_documents([id_ for id_, _ in found], tr("More like this"))
        else:
            session.say(tr("No other document is like this one."))

    session.read(owner, lambda: session.project.stories.similar(document, _SIMILAR), show)


def show_differences(session: Session, parent: QWidget, copy: str) -> None:
    """Show a near-duplicate, marked where it differs from the first copy."""

    def show(passages: list["Passage"]) -> None:
        if passages:
            DifferencesDialog(session, parent, passages).open()
        else:
            session.say(tr("This document is not a copy of an earlier one."))

    session.read(parent, lambda: session.project.stories.differences(copy), show)


class DifferencesDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, passages: list["Passage"]) -> None:
        super().__init__(parent, tr("How this copy differs"), width=640)
        is_same = all(passage.kind == "same" for passage in passages)
        legend = tr("Underlined words are only in this copy, and struck-out words only in the first.")
        self.text = QTextEdit(readOnly=True)
        self.text.setAccessibleName(self.windowTitle())
        self.text.setMinimumHeight(320)
        self.body.addWidget(label(tr("The two say exactly the same.") if is_same else legend, "muted", wrap=True))
        self.body.addWidget(self.text, 1)
        cursor, theme, first_change = self.text.textCursor(), session.theme, None
        for kind, text in passages:
            style = QTextCharFormat()
            if kind != "same":
                first_change = cursor.position() if first_change is None else first_change
                style.setBackground(QColor(theme.tint(theme.good if kind == "added" else theme.bad, 0.25)))
                style.setFontUnderline(kind == "added")
                style.setFontStrikeOut(kind == "removed")
            cursor.insertText(text, style)
        cursor.setPosition(first_change or 0)
        self.text.setTextCursor(cursor)


class StoryChooser(Dialog):
    """Pick a story other than those `excluded`, searching for it if need be."""

    def __init__(
        self, session: Session, parent: QWidget, title: str, excluded: Collection[int], then: Callable[[int], object]
    ) -> None:
        super().__init__(parent, title, tr("OK"), width=600)
        self._session, self._excluded = session, excluded
        self.search = search_field(tr("Search stories"))
        self.search.textChanged.connect(self._fetch)
        self.table = Table(tr("Stories"), [tr("Story"), tr("Documents"), tr("Latest")], numeric=(1, 2))
        self.table.setMinimumHeight(300)
        self.table.opened.connect(self.submit)
        self.body.addWidget(self.search)
        self.body.addWidget(self.table, 1)
        self.accepted.connect(lambda: then(self.table.current_key()))
        self.ok.setEnabled(False)
        self._fetch()

    def _fetch(self) -> None:
        text, stories = self.search.text(), self._session.project.stories
        self._session.read(
            self, lambda: stories.ranked("latest", 100, text=text), self._show, key="stories", failed=self.show_error
        )

    def _show(self, found: list["Story"]) -> None:
        found = [story for story in found if story.id not in self._excluded]
        cells = [(story.title, formats.count(story.documents), formats.short_date(story.latest)) for story in found]
        self.table.set_rows(cells, [story.id for story in found])
        if found and self.table.current_key() is None:
            self.table.choose(found[0].id)
        self.show_error("")
        self.ok.setEnabled(bool(found))
