"""The Map's controls, and labelling what is selected on it."""

from functools import partial

from tdt_app.language import tr
from tdt_app.project.lab import DocumentMap
from tdt_app.ui.kit import Change, Choice, Session, Table, TopicPicker, View, ask_text, dot, formats
from tdt_app.ui.kit.widgets import EmptyState, button, card, column, frame, header, label, pages, row
from tdt_app.ui.map.canvas import Canvas

_MOST_LISTED = 500


class MapView(View):
    watches = Change.DOCUMENTS | Change.LABELS | Change.DECISIONS | Change.TOPICS
    pause_ms, longest_pause_ms = 5000, 60_000  # points that keep moving cannot be pointed at

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.by = Choice(tr("Layout"), {"meaning": tr("By meaning"), "topic": tr("By topic")})
        self.by.currentIndexChanged.connect(self.refresh)
        self.extent = label(role="muted")
        self.canvas = Canvas(session)
        self.canvas.selection_changed.connect(self._list_selection)
        self.canvas.opened.connect(self._open_one)
        self.count = label(role="heading")
        self.hint = label(
            tr("Drag a loop around documents to select them. Hold Shift to add more."), "muted", wrap=True
        )
        self.titles = Table(tr("Selected documents"))
        self.titles.opened.connect(self._open_one)
        self.topic = TopicPicker(session)
        self.topic.picked.connect(self._list_selection)
        self._verdicts = (
            button(tr("In this topic"), lambda: self._judge(self.topic.topic, True), icon="check", role="primary"),
            button(tr("Not in it"), lambda: self._judge(self.topic.topic, False), icon="close"),
        )
        self._others = (
            button(tr("New topic…"), self._ask_for_topic, icon="plus"),
            button(tr("Read them"), self._open_all),
        )
        side = card("", self.count, self.hint, (self.titles, 1), self.topic, row(*self._verdicts), row(*self._others))
        side.setFixedWidth(320)
        self._body = frame(row((card("", self.canvas), 1), side, margins=14, spacing=12))
        self.empty = EmptyState("scatter-plot-outline", tr("Drawing the map…"))
        self._pages = pages(self.empty, self._body)
        self.setLayout(column(header(tr("Map"), self.by, None, self.extent), (self._pages, 1), spacing=0))

    def refresh(self) -> None:
        by = self.by.value
        self.fetch(lambda: self.session.project.lab.map(by), self._show)

    def _show(self, shown: DocumentMap) -> None:
        count, everything = len(shown.ids), formats.documents(shown.stored)
        self.extent.setText(
            everything if count == shown.stored else tr("The latest {count:,} of {all}", count=count, all=everything)
        )
        self.empty.say(
            tr("Nothing to map yet"), tr("Add a folder or a feed. Documents that read alike will lie together.")
        )
        self._pages.setCurrentWidget(self._body if count else self.empty)
        self.canvas.show_map(shown)

    def _list_selection(self) -> None:
        shown, selected = self.canvas.map, self.canvas.selected
        self.count.setText(
            tr("{documents} selected", documents=formats.documents(len(selected)))
            if selected
            else tr("Nothing selected")
        )
        for action in self._verdicts:
            action.setEnabled(bool(selected and self.topic.topic))
        for action in self._others:
            action.setEnabled(bool(selected))
        if shown:
            listed = selected[:_MOST_LISTED]
            items = self.titles.set_rows([[shown.titles[index]] for index in listed], listed)
            for index, item in zip(listed, items, strict=True):
                item.setIcon(0, dot(self.session.colour(shown.topics[index] or "")))

    def _judge(self, topic: str | None, relevant: bool) -> None:
        if not topic or not (ids := self.canvas.selected_ids):
            return
        verdicts, count = [(id_, topic, relevant) for id_ in ids], formats.documents(len(ids))
        said = (
            tr("{count} put in “{topic}”.", count=count, topic=topic)
            if relevant
            else tr("{count} kept out of “{topic}”.", count=count, topic=topic)
        )
        work = partial(self.session.project.judge, verdicts)
        self.session.write(work, Change.LABELS, lambda _: self.refresh(), owner=self, say=said)
        self.canvas.select([])

    def _ask_for_topic(self) -> None:
        ask_text(self, tr("New topic"), tr("Name"), "", lambda name: self._judge(name, True))

    def _open_all(self) -> None:
        self.session.show_documents(self.canvas.selected_ids, tr("From the map"))

    def _open_one(self, index: int) -> None:
        if self.canvas.map:
            self.session.show_documents([self.canvas.map.ids[index]], tr("From the map"))
