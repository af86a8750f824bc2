"""The line under a search, which offers the other language's spellings of its names."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from tdt_app.language import tr
from tdt_app.project import Query
from tdt_app.ui.kit import Session, formats
from tdt_app.ui.kit.widgets import ElidedLabel, button, picture, row

if TYPE_CHECKING:
    from tdt_app.project.search import Offer


class OfferStrip(QFrame):
    accepted = Signal(str)  # the search to use instead

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._session, self._typed, self._widened = session, "", ""
        self.text = ElidedLabel()
        self.include = button(tr("Include them"), lambda: self.accepted.emit(self._widened), role="link")
        self.setLayout(row(picture("translate", 16, "accent"), (self.text, 1), self.include, margins=(14, 4, 8, 4)))
        self.hide()

    def follow(self, typed: str, within: Query) -> None:
        """`within` is what is listed, less the typed search."""
        if typed != self._typed:
            self._typed = typed
            self.hide()
        if typed:
            project = self._session.project
            self._session.read(
                self,
                lambda: project.search.in_both_languages(typed, within),
                lambda offer: self._show(offer) if typed == self._typed else None,
                key="offer",
                failed=lambda _: None,  # the list itself says what is wrong with a search
            )

    def _show(self, offer: "Offer | None") -> None:
        self.setVisible(offer is not None)
        if offer:
            self._widened, count = offer.text, formats.count(offer.documents)
            self.text.setText(
                tr(
                    "Also spelt {spellings}. More documents: {count}.",
                    spellings=formats.some(offer.spellings),
                    count=count,
                )
            )
