"""The list of names, and beside it one name's spellings and documents."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QPushButton

from tdt_app.errors import NotFoundError
from tdt_app.language import tr
from tdt_app.project import Query, Row
from tdt_app.project.names import MOST_DOCUMENTS, Name
from tdt_app.ui.kit import (
    Change,
    Choice,
    Session,
    Table,
    TopicPicker,
    View,
    ask_text,
    command,
    formats,
    icon,
    search_field,
)
from tdt_app.ui.kit.widgets import (
    ElidedLabel,
    EmptyState,
    button,
    column,
    frame,
    header,
    label,
    pages,
    row,
    set_role,
    splitter,
)
from tdt_app.ui.names.wording import KIND_ICONS, kind_word, show_name

LISTED, DOCUMENTS_SHOWN = 300, 100


class NamesView(View):
    watches = Change.DOCUMENTS | Change.DECISIONS | Change.STORIES | Change.MARKS
    pause_ms, longest_pause_ms = 2000, 20_000

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.names: dict[str, Name] = {}  # those listed, by their first spelling
        self._all: list[Name] = []
        self._scope: Query | None = None  # a story or a list that another view asked about
        self.order = Choice(tr("Order"), {False: tr("Most mentioned"), True: tr("Rising")})
        kinds = {
            None: tr("All kinds"),
            "person": tr("People"),
            "organisation": tr("Organisations"),
            "place": tr("Places"),
        }
        self.kind, self.picker = Choice(tr("Kind"), kinds), TopicPicker(session, tr("All topics"))
        self.scope, self.back = ElidedLabel(role="muted"), button(tr("All documents"), self.reveal, role="link")
        self.search, self.extent = search_field(tr("In documents that say…")), label(role="caption")
        columns = [tr("Name"), tr("Also spelt"), tr("Documents"), tr("Recent")]
        self.table = Table(tr("Names"), columns, numeric=(2, 3), stretch=1)
        self.title, self.facts = ElidedLabel(role="subtitle"), ElidedLabel(role="muted")
        self.spellings, self.documents = Table(tr("Spellings")), Table(tr("Documents"), 2, numeric=[1])
        self.empty = EmptyState("account-search-outline", tr("Finding names…"))
        self._lay_out()
        for choice in (self.order, self.kind):
            choice.currentIndexChanged.connect(self._list)
        self.picker.picked.connect(self.refresh)
        self.search.textChanged.connect(self.refresh)
        self.table.chosen.connect(self._show_current)
        self.table.opened.connect(partial(self._on_current, partial(show_name, session)))
        self.documents.opened.connect(lambda id_: session.show_documents([id_], self.title.text()))

    @property
    def current(self) -> Name | None:
        return self.names.get(self.table.current_key())

    def reveal(self, query: Query | None = None, title: str = "") -> None:
        self._scope = query
        self.scope.setText(title)
        self.back.setVisible(query is not None)
        for control in (self.picker, self.search):
            control.setVisible(query is None)
        self.refresh()

    def refresh(self) -> None:
        project, after = self.session.project, self.session.last_look.row
        query = self._scope or Query(self.search.text(), typing=True, topic=self.picker.topic)

        def work() -> tuple[list[Name], int]:
            try:
                return project.names.ranked(query, after_row=after), project.library.count(query)
            except NotFoundError:  # its topic has just been deleted
                return [], 0

        self.fetch(work, self._show, failed=self._refuse)

    def _lay_out(self) -> None:
        def act(text: str, key: str, run: Callable[[Name], object], glyph: str, role: str = "") -> QPushButton:
            command(self.table, text, partial(self._on_current, run), key, local=True)
            return button(text, partial(self._on_current, run), icon=glyph, role=role)

        read = act(tr("List its documents"), "L", partial(show_name, self.session), "format-list-bulleted", "primary")
        track = act(tr("Track as a topic"), "P", self._track, "radar")
        trend = act(tr("Show its trend"), "T", self._chart, "trending-up")
        join = act(tr("Join…"), "G", self._join, "call-merge")
        hide = act(tr("Not a name"), "Del", self._hide, "close")
        self.part = button(tr("Part from this name"), partial(self._on_current, self._part), icon="call-split")
        for table in (self.table, self.spellings):
            table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        set_role(self.table, "flush")
        self.spellings.itemSelectionChanged.connect(self._offer_parting)
        self.spellings.setFixedHeight(112)
        self.search.setFixedWidth(240)
        footer = frame(row(join, hide, None, self.extent, margins=(12, 8, 12, 8)), "footer")
        listing = frame(column((self.table, 1), footer, spacing=0), "surface")
        detail = column(
            column(self.title, self.facts, spacing=2),
            row(read, track, trend, None),
            row(label(tr("Spellings"), "heading"), None, self.part),
            self.spellings,
            label(tr("Latest documents"), "heading"),
            (self.documents, 1),
            margins=16,
            spacing=10,
        )
        self._pages = pages(self.empty, splitter("names", (listing, 660), (frame(detail), 540)))
        top = header(tr("Names"), self.order, self.kind, self.picker, (self.scope, 1), self.back, self.search)
        self.setLayout(column(top, (self._pages, 1), spacing=0))
        self.back.hide()
        self.setFocusProxy(self.table)

    def _show(self, found: tuple[list[Name], int]) -> None:
        self._all, everything = found[0], formats.documents(found[1])
        latest = tr("The latest {count:,} of {all}", count=MOST_DOCUMENTS, all=everything)
        self.extent.setText(latest if found[1] > MOST_DOCUMENTS else everything)
        self._list()

    def _refuse(self, sentence: str) -> None:
        self._show(([], 0))
        self.empty.say(tr("Nothing matches"), sentence)

    def _list(self) -> None:
        names = [name for name in self._all if self.kind.value in (None, name.kind)]
        if self.order.value:
            names = sorted((name for name in names if name.rise), key=lambda name: -name.rise)
        self.names = {name.spellings[0]: name for name in names[:LISTED]}
        cells = [
            (
                formats.shortened(name.name, 34),
                ", ".join(each for each in name.spellings[:6] if each != name.name),
                formats.count(name.documents),
                f"↑ {name.recent:,}" if name.rise else formats.count(name.recent) * bool(name.recent),
            )
            for name in self.names.values()
        ]
        for name, item in zip(self.names.values(), self.table.set_rows(cells, list(self.names)), strict=True):
            item.setIcon(0, icon(KIND_ICONS[name.kind]))
            item.setForeground(1, QColor(self.session.theme.muted))
            item.setForeground(3, QColor(self.session.theme.warning if name.rise else self.session.theme.muted))
        is_calm = self.order.value and self._all
        self.empty.say(tr("No name is much commoner than usual.") if is_calm else tr("No names were found"), "")
        had_focus = self.hasFocus() or self.empty.hasFocus() or self.window().focusWidget() is None
        self._pages.setCurrentIndex(bool(names))
        if had_focus:
            self.table.setFocus()
        if self.current is None:
            self.table.choose(next(iter(self.names), None))
        self._show_current()

    def _show_current(self) -> None:
        if (name := self.current) is None:
            return
        rise = tr("{count} recent, where about {expected:,.0f} is usual", count=name.recent, expected=name.expected)
        self.title.setText(name.name)
        self.facts.setText(
            formats.dotted(kind_word(name.kind), formats.documents(name.documents), rise * bool(name.rise))
        )
        self.spellings.set_rows([[each] for each in name.spellings], name.spellings)
        self._offer_parting()
        work = partial(self.session.project.library.rows, name.rows[:DOCUMENTS_SHOWN])
        self.session.read(self, work, self._show_documents, key="documents", lane="quick")

    def _show_documents(self, rows: list[Row]) -> None:
        rows = sorted(rows, key=lambda each: each.date or each.arrived, reverse=True)
        cells = [(each.headline, formats.short_date(each.date or each.arrived)) for each in rows]
        self.documents.set_rows(cells, [each.id for each in rows])

    def _offer_parting(self) -> None:
        self.part.setEnabled(0 < len(self.spellings.selected_keys()) < self.spellings.topLevelItemCount())

    def _on_current(self, run: Callable[[Name], object], *_: object) -> None:
        if name := self.current:
            run(name)

    def _track(self, name: Name) -> None:
        said = tr("“{name}” is now a topic.", name=name.name)
        self.session.write(partial(self.session.project.names.track, name), Change.TOPICS, say=said)

    def _chart(self, name: Name) -> None:
        self.session.show_view("trends", compare=(name.name, Query(name.search)))

    def _join(self, name: Name) -> None:
        """The names selected; or if that is only one, it and a spelling to be typed."""
        join, said = self.session.project.names.join, tr("Joined the names.")
        if len(chosen := self.table.selected_keys()) > 1:
            self._edit(partial(join, chosen), said)
        else:
            title = tr("Join to “{name}”", name=name.name)
            ask_text(
                self,
                title,
                tr("Another spelling"),
                "",
                lambda typed: self._edit(partial(join, [name.spellings[0], typed]), said),
            )

    def _part(self, name: Name) -> None:
        self._edit(partial(self.session.project.names.part, self.spellings.selected_keys()), tr("Parted the name."))

    def _hide(self, name: Name) -> None:
        chosen = self.table.selected_keys() or [name.spellings[0]]
        self._edit(partial(self.session.project.names.hide, chosen), tr("It will not be listed as a name."))

    def _edit(self, work: Callable[[], object], said: str) -> None:
        self.session.write(work, Change.MARKS, lambda _: self.refresh(), owner=self, say=said)
