"""The line under a search, which offers the other language's spellings of its names, or a search by meaning."""

import re
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from tdt_app.language import tr
from tdt_app.project import Query
from tdt_app.ui.kit import Session, formats
from tdt_app.ui.kit.widgets import ElidedLabel, button, picture, row

if TYPE_CHECKING:
    from tdt_app.project.search import Offer


SENTENCE_WORDS, SENTENCE_CHARACTERS = 3, 5  # the latter for Chinese


class OfferStrip(QFrame):
    accepted = Signal(str)  # the search to use instead
    meaning_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._session, self._typed, self._widened = session, "", ""
        self.text = ElidedLabel()
        self.include = button(tr("Include them"), lambda: self.accepted.emit(self._widened), role="link")
        self.meaning = button(tr("Search by meaning"), self.meaning_wanted.emit, role="link")
        parts = picture("translate", 16, "accent"), (self.text, 1), self.include, self.meaning
        self.setLayout(row(*parts, margins=(14, 4, 8, 4)))
        self.hide()

    def follow(self, typed: str, within: Query, found: int) -> None:
        """Update the offer. `within` is the list's query without the typed search."""
        is_long = len(typed.split()) >= SENTENCE_WORDS or (not typed.isascii() and len(typed) >= SENTENCE_CHARACTERS)
        is_sentence = bool(typed) and (is_long or not found) and not re.search(r"\b(?:AND|OR|NOT)\b|\w:\S", typed)
        if typed != self._typed:
            self._typed = typed
            self._show(is_sentence, None)
        if typed:
            project = self._session.project
            self._session.read(
                self,
                lambda: project.search.in_both_languages(typed, within),
                lambda offer: self._show(is_sentence, offer) if typed == self._typed else None,
                key="offer",
                failed=lambda _: None,  # the list itself says what is wrong with a search
            )

    def _show(self, is_sentence: bool, offer: "Offer | None") -> None:
        self.setVisible(is_sentence or offer is not None)
        self.include.setVisible(offer is not None)
        self.meaning.setVisible(is_sentence)
        self.text.setText(tr("Other words may say this, in either language."))
        if offer:
            self._widened, spellings = offer.text, formats.some(offer.spellings)
            self.text.setText(
                tr("Also spelt {spellings}, which finds {count:,} more.", spellings=spellings, count=offer.documents)
            )
