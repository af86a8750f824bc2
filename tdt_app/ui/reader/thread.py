"""The messages of the open one's conversation, oldest first."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QTabWidget

from tdt_app.document import Document
from tdt_app.errors import NotFoundError
from tdt_app.language import tr
from tdt_app.threads import name_of
from tdt_app.ui.kit import Session, Table, formats
from tdt_app.ui.kit.widgets import column, frame
from tdt_app.ui.reader.envelope import is_mail

if TYPE_CHECKING:
    from tdt_app.project.documents.threads import Message

_NAME_CHARACTERS = 24


class Thread(Table):
    """It adds its own tab, which shows only for a message whose thread has others."""

    wanted = Signal(object)  # another message's id

    def __init__(self, session: Session, tabs: QTabWidget) -> None:
        super().__init__(tr("Messages of this conversation"), 3, stretch=1, numeric=[2])
        self.setProperty("role", "flush")
        self._session, self._tabs = session, tabs
        self._tab = tabs.addTab(frame(column(self, margins=(8, 4, 8, 0))), tr("Thread"))
        tabs.setTabVisible(self._tab, False)
        self.chosen.connect(self.wanted)

    def show_around(self, document: Document) -> None:
        def work() -> list[Message]:
            with suppress(NotFoundError):  # It has just been deleted.
                return self._session.project.library.thread(document.id or "") if is_mail(document.meta or {}) else []
            return []

        self._session.read(self, work, lambda messages: self._show(messages, document.id), key="thread")

    def _show(self, messages: list[Message], id: str | None) -> None:
        cells = [[_name(each.sender), each.opening, formats.short_date(each.date)] for each in messages]
        self.set_rows(cells, [each.id for each in messages])
        with QSignalBlocker(self):
            self.choose(id)
        if len(messages) < 2 and self._tabs.currentIndex() == self._tab:
            self._tabs.setCurrentIndex(0)
        self._tabs.setTabText(self._tab, f"{tr('Thread')}  {formats.count(len(messages))}")
        self._tabs.setTabVisible(self._tab, len(messages) > 1)


def _name(sender: str) -> str:
    name = name_of(sender)
    return name[:_NAME_CHARACTERS] + "…" * (len(name) > _NAME_CHARACTERS)
