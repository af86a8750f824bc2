"""The bar above a long text: its page number, find in the document, and stepping from hit to hit."""

from bisect import bisect_left
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QSpinBox, QWidget

from tdt_app.language import tr
from tdt_app.project.documents import hits
from tdt_app.project.documents.hits import Span
from tdt_app.project.routing.explaining import Explanation
from tdt_app.ui.kit import Session, formats
from tdt_app.ui.kit.fields import search_field
from tdt_app.ui.kit.widgets import bar, column, icon_button, label, row
from tdt_app.ui.reader.page import Page

LONG_TEXT = 6000  # characters; a shorter text opens at its start, and has no bar until it is asked for


class Finder(QWidget):
    """It steps through what is typed here; or else the search's words; or else the topic's passages."""

    moved = Signal()  # `hits` or `current` has changed

    def __init__(self, session: Session, page: Page) -> None:
        super().__init__()
        self._session, self._page, self._text = session, page, ""
        self.hits: Sequence[Span] = ()
        self.current: Span | None = None
        self._searched: Sequence[Span] = ()
        self._passages: Sequence[Span] = ()
        self._came_from: QWidget | None = None
        self.field = search_field(tr("Find in the document"))
        self.field.textChanged.connect(self._find)
        self.field.installEventFilter(self)
        self.count = label(role="muted")
        self.number = QSpinBox(minimum=1)
        self.number.setKeyboardTracking(False)
        self.number.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        self.number.setAccessibleName(tr("Page"))
        self.number.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.number.valueChanged.connect(page.turn_to)
        self._of_pages = label(role="muted")
        self._pager = QWidget()
        self._pager.setLayout(row(label(tr("Page"), "muted"), self.number, self._of_pages, spacing=5))
        self._steps = [
            icon_button("chevron-up", tr("Previous hit"), lambda: self.step(-1)),
            icon_button("chevron-down", tr("Next hit"), lambda: self.step(1)),
        ]
        for each in self._steps:
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the list
        self.setLayout(column(bar((self.field, 1), self.count, row(*self._steps, spacing=0), self._pager)))
        page.verticalScrollBar().valueChanged.connect(self._show_page_number)
        self.hide()

    def show_text(self, text: str, searched: Sequence[Span]) -> None:
        """Call it once the page shows the text."""
        self._text, self._searched, self._passages = text, searched, ()
        with QSignalBlocker(self.field):
            self.field.clear()
        pages = self._page.page_count
        self._pager.setVisible(pages > 1)
        self._of_pages.setText(tr("of {count}", count=formats.count(pages)))
        with QSignalBlocker(self.number):
            self.number.setMaximum(pages)
            self.number.setValue(1)
        self.setVisible(pages > 1 or len(text) > LONG_TEXT)
        self._offer(searched, searched[0] if searched and len(text) > LONG_TEXT else None)

    def show_evidence(self, why: Explanation, is_in_topic: bool) -> None:
        """A long document in a topic opens at its strongest passage, unless the analyst has begun to read."""
        found = hits.places_to_read(why.highlights, why.passages) if len(self._text) > LONG_TEXT else []
        if sorted(found) != self._passages:
            self._passages = sorted(found)
            if not self._searched and not self.field.text():
                is_untouched = self._page.verticalScrollBar().value() == 0
                is_wanted = found and is_in_topic and is_untouched and found[0][0] > hits.PASSAGE
                self._offer(self._passages, found[0] if is_wanted else None)

    def mark(self, evidence: Sequence[tuple[int, int, float]]) -> None:
        """Colour the words for and against a topic, given as (start, stop, weight), and the hits over them."""
        theme = self._session.theme
        found, helps, hurts = theme.tint("#f5c400", 0.45), theme.tint(theme.good, 0.2), theme.tint(theme.bad, 0.13)
        marks = [(start, stop, helps if weight > 0 else hurts) for start, stop, weight in evidence]
        current = [(*self.current, theme.tint("#ff8a00", 0.6))] if self.current else []
        self._page.mark([*marks, *((start, stop, found) for start, stop in self.hits), *current])

    def start(self) -> None:
        if self._text:
            self._came_from = QApplication.focusWidget()
            self.show()
            self.field.setFocus()
            self.field.selectAll()

    def step(self, by: int) -> None:
        """From the current hit, or if there is none from the top of what is in sight."""
        if places := self._places():
            at = places.index(self.current) + by if self.current else self._next_in_sight(places) - (by < 0)
            self._offer(places, places[at % len(places)])

    def eventFilter(self, _watched: object, event: QEvent) -> bool:
        """Enter steps on, and Esc gives the keys back. Both have other meanings outside the field."""
        keys = (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not isinstance(event, QKeyEvent) or event.key() not in keys:
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Escape:
            self.field.clear()
            (self._came_from or self._page).setFocus()
            self.setVisible(self._page.page_count > 1 or len(self._text) > LONG_TEXT)
        elif event.type() == QEvent.Type.KeyPress:
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        return True

    def _find(self, typed: str) -> None:
        text = self._text

        def then(found: list[Span]) -> None:
            if text is self._text and typed == self.field.text():
                self._offer(found, found[self._next_in_sight(found) % len(found)] if found else None)

        if typed:
            self._session.read(self, lambda: hits.of_letters(text, typed), then, key="find", lane="quick")
        else:
            self._offer(self._searched or self._passages, None)

    def _places(self) -> Sequence[Span]:
        return self.hits if self.hits or self.field.text() else self._passages

    def _next_in_sight(self, places: Sequence[Span]) -> int:
        return bisect_left(places, (self._page.place_in_sight(0), 0))

    def _offer(self, places: Sequence[Span], current: Span | None) -> None:
        are_passages = places is self._passages
        self.hits, self.current = () if are_passages else places, current
        total = formats.count(len(places)) + "+" * (len(places) == hits.MOST_HITS)
        at = formats.count(places.index(current) + 1) if current else "–"
        text = tr("Passage {at} of {total}", at=at, total=total) if are_passages else f"{at} / {total}"
        self.count.setText(text if places else tr("Not found") if self.field.text() else "")
        for each in self._steps:
            each.setEnabled(bool(places))
        if current:
            self._page.reveal(current[0])
        self.moved.emit()

    def _show_page_number(self) -> None:
        if self._page.page_count > 1:
            with QSignalBlocker(self.number):
                self.number.setValue(self._page.page_in_sight())
