"""The middle of the Monitor: one place's documents, searched, sorted and folded."""

from dataclasses import replace
from functools import partial
from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QStackedLayout

from tdt_app.errors import NotFoundError
from tdt_app.language import tr
from tdt_app.project import Query, Row
from tdt_app.ui.kit import Change, Session, View, ask_text, formats, menu_icon_button
from tdt_app.ui.kit.widgets import ElidedLabel, EmptyState, bar, column, frame, icon_button, label, row
from tdt_app.ui.monitor import places
from tdt_app.ui.monitor.document_list import DocumentList
from tdt_app.ui.monitor.offers import OfferStrip
from tdt_app.ui.monitor.places import Place
from tdt_app.ui.monitor.search import SearchBar, keep_search

FIRST_PAGE = 30
BY_IMPORTANCE = "importance", True
_ON_ROWS = Change.LABELS | Change.DECISIONS | Change.MARKS  # these change what a row says


class Listing(View):
    watches = Change.ALL & ~Change.SOURCES
    pause_ms, longest_pause_ms = 250, 1000
    listed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.place = places.everything()
        self.fold: Literal["copies", "stories"] | None = "copies"
        self._order: tuple[str, bool] | None = None  # the analyst's choice for this place: the sort, and descending
        self._shown: Query | None = None
        self._sought: Query | None = None
        self._open_first = False
        self._changes = Change.NOTHING  # since the last refresh
        self._visited: set[int] = set()
        self.documents, self.search = DocumentList(session), SearchBar(session)
        self.offers = OfferStrip(session)
        self.title, self.count = ElidedLabel(role="heading"), label(role="caption")
        self.empty = EmptyState("inbox-outline")
        self.narrow = icon_button("filter-variant", tr("Narrow by topic, source, date or state"), self._toggle_choices)
        self.narrow.setCheckable(True)
        self.search.line.addWidget(icon_button("content-save-outline", tr("Save this search"), self.save_search))
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        more = menu_icon_button("sort", tr("Sort and fold"), self.menu)
        self.search.field.setFixedWidth(190)
        self.tools = row(self.narrow, more, spacing=0)
        names = column(None, self.title, self.count, None, spacing=0)
        header = bar((names, 1), self.search.field, self.tools)
        self.strips, self._stack = column(spacing=0), QStackedLayout()
        self._stack.addWidget(self.documents)
        self._stack.addWidget(frame(column(self.empty), "surface"))
        self.setLayout(column(header, self.search, self.offers, self.strips, (self._stack, 1), spacing=0))
        self.search.changed.connect(self.refresh)
        self.offers.accepted.connect(self.search.field.setText)
        self.search.field.returnPressed.connect(self._enter_results)
        self.documents.moved_to.connect(self._note_visit)

    @property
    def query(self) -> Query:
        """The query for every listed document, including those folded under another."""
        query = self.search.narrowed(self.place.query)
        if self._order is None or self._order == BY_IMPORTANCE:  # only this list knows that order
            return query
        return replace(query, sort=self._order[0], descending=self._order[1])

    @property
    def is_up_to_date(self) -> bool:
        """Whether the list is of the search as it is now typed."""
        return self._shown == self._folded()

    def go(self, place: Place, open_first: bool = False) -> None:
        self.place, self._order, self._shown, self._open_first = place, None, None, open_first
        self.title.setText(place.title)
        self.search.start_in(place)
        self.refresh()

    def rename(self, place: Place) -> None:
        """The same place under another name: the list stays as it is."""
        self.place = place
        self._shown = self._folded()
        self.title.setText(place.title)
        self.refresh()

    def refresh(self) -> None:
        query, model, library = self._folded(), self.documents.contents, self.session.project.library
        kept, asked, project = self._kept(), next(model.clock), self.session.project

        def work() -> tuple[list[int], int, set[int], list[Row]]:
            newest = library.last_row()
            try:
                keys = project.today.by_importance(query) if query.sort == BY_IMPORTANCE[0] else library.find(query)
            except NotFoundError:  # its topic has gone
                keys = []
            deleted = kept - set(library.find(Query(rows=tuple(kept)))) if kept else set()
            return keys, newest, deleted, library.rows(keys[:FIRST_PAGE])

        def then(result: tuple[list[int], int, set[int], list[Row]]) -> None:
            keys, model.newest, deleted, first_page = result
            if query == self._folded() or self._shown is not None:
                model.keep(first_page, asked)
                self._show(query, keys, deleted)
            if not self.is_up_to_date and self._sought == query:  # typed away from, and back, while it was sought
                self.refresh()

        def refused(sentence: str) -> None:
            self._show(query, [], set())
            self.empty.say(tr("Nothing matches"), sentence)

        model.expire()
        changes, self._changes = self._changes, Change.NOTHING
        if query == self._shown:
            self.documents.load()
            if changes and changes in _ON_ROWS and self._ignores_decisions(query):
                return  # listing a million rows again would hold up the correction
            self.fetch(work, lambda result: then(result) if query == self._shown else None, failed=refused)
        else:
            self._sought = query
            self.session.read(self, work, then, key="search", failed=refused, lane="quick")

    def save_search(self) -> None:
        save = partial(keep_search, self.session, query=self.query)
        ask_text(self, tr("Save this search"), tr("Name"), self.search.field.text().strip(), save)

    def _note_change(self, change: Change) -> None:
        self._changes |= change & self.watches
        super()._note_change(change)

    def _ignores_decisions(self, query: Query) -> bool:
        """Whether it lists the same documents, in the same order, however they are routed and marked."""
        hides = query.hide_muted and any(topic.muted for topic in self.session.topics)
        return (
            query.topic is None
            and query.state == "all"
            and query.sort not in ("confidence", BY_IMPORTANCE[0])
            and not hides
        )

    def _folded(self) -> Query:
        fold = None if self.place.kind in ("story", "suggestions", "doubted", "chosen", "starred") else self.fold
        return replace(self.query, fold=fold, sort=self._order[0] if self._order else self.query.sort)

    def _kept(self) -> set[int]:
        """What stays listed though it no longer matches: the open document, and among the unread, those just read."""
        current = self.documents.current
        return ({current.row} if current else set()) | (self._visited if self.query.state == "unread" else set())

    def _show(self, query: Query, keys: list[int], deleted: set[int]) -> None:
        documents = self.documents
        documents.fold = query.fold
        self.count.setText(_count(len(keys), query.fold))
        if query == self._shown:
            documents.refill(_with_kept(keys, documents.contents.keys, self._kept() - deleted))
        else:
            self._shown, self._visited = query, set()
            documents.start(keys)
            if self._open_first:
                self._open_first = False
                documents.go_to(0)
        nothing = tr("Nothing matches"), tr("Try fewer words, or search in All documents.")
        self.empty.say(*(nothing if self.search.is_active or not self.place.empty[0] else self.place.empty))
        had_focus = self.documents.hasFocus() or self.hasFocus()
        self._stack.setCurrentIndex(not documents.contents.keys)
        self.setFocusProxy(documents if documents.contents.keys else None)  # type: ignore[arg-type]
        if had_focus:
            self.setFocus()
        self.offers.follow(self.search.field.text().strip(), self.search.chosen_in(self.place.query), len(keys))
        if self.isVisible():
            self.session.last_look.note_seen(documents.contents.newest)
        self.listed.emit()

    def _note_visit(self) -> None:
        if current := self.documents.current:
            self._visited.add(current.row)

    def _enter_results(self) -> None:
        self.setFocus()
        self.documents.go_to(0)

    def _toggle_choices(self) -> None:
        self.search.setVisible(self.narrow.isChecked())
        if not self.narrow.isChecked():  # nothing out of sight may narrow the list
            self.search.clear_choices()

    def _fill_menu(self) -> None:
        self.menu.clear()
        query = self._folded()
        orders = {
            tr("Most important first"): BY_IMPORTANCE,
            tr("Last to arrive first"): ("arrival", True),
            tr("Newest first"): ("date", True),
            tr("Oldest first"): ("date", False),
            tr("Most confident first"): ("confidence", True),
            tr("Least confident first"): ("confidence", False),
            tr("Most novel first"): ("novelty", True),
            tr("By title"): ("title", False),
            tr("By source"): ("source", False),
        }
        folds = {tr("Fold duplicates"): "copies", tr("Fold stories"): "stories", tr("Fold nothing"): None}
        for name, choices, chosen in (("_order", orders, (query.sort, query.descending)), ("fold", folds, self.fold)):
            group = QActionGroup(self.menu)
            for text, value in choices.items():
                action = group.addAction(self.menu.addAction(text, partial(self._arrange, name, value)))
                action.setCheckable(True)
                action.setChecked(value == chosen)
            self.menu.addSeparator()

    def _arrange(self, name: str, value: object) -> None:
        setattr(self, name, value)
        self.refresh()


def _count(rows: int, fold: str | None) -> str:
    if fold == "stories":
        return tr("Stories: {count}", count=formats.count(rows))
    return formats.dotted(formats.documents(rows), tr("duplicates folded") if fold and rows else "")


def _with_kept(keys: list[int], old: list[int], kept: set[int]) -> list[int]:
    """`keys`, with each kept one that it lacks put back after its nearest old neighbour."""
    missing = kept.difference(keys)
    if not missing:
        return keys
    present, following, before = set(keys), dict[int | None, list[int]](), None
    for key in old:
        if key in missing:
            following.setdefault(before, []).append(key)
        elif key in present:
            before = key
    keys = list(keys)
    for before, run in following.items():
        # Those at the very top go just above the first old survivor, and so below what has arrived.
        at = (
            next((keys.index(key) for key in old if key in present), len(keys))
            if before is None
            else keys.index(before) + 1
        )
        keys[at:at] = run
    return keys
