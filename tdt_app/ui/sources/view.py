"""The page of sources, with their health, above what could not be read."""

from PySide6.QtWidgets import QAbstractItemView

from tdt_app.language import tr
from tdt_app.project.sources import ListedProblem, Source
from tdt_app.ui.kit import Change, Session, Table, View, confirm, formats, icon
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
    tooltip,
)
from tdt_app.ui.sources import wording
from tdt_app.ui.sources.adding import add_feed, add_folder, export_opml, import_opml
from tdt_app.ui.sources.problems import PROBLEMS_SHOWN, ProblemsPanel
from tdt_app.ui.sources.settings import edit_source

_HEALTH_ICONS = {
    "ok": ("check-circle-outline", "good"),
    "waiting": ("clock-outline", "muted"),
    "failing": ("alert-circle-outline", "bad"),
    "paused": ("pause-circle-outline", "muted"),
}


class SourcesView(View):
    watches = Change.SOURCES | Change.DOCUMENTS
    pause_ms = 1000

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._sources: dict[int, Source] = {}
        names = [tr("Name"), tr("Group"), tr("Place"), tr("Health"), tr("Last new item"), tr("Checked"), tr("Problems")]
        self.table = Table(tr("Sources"), names, numeric=[6], stretch=2)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.itemSelectionChanged.connect(self._show_selection)
        self.table.opened.connect(self._edit)
        self.detail = ElidedLabel(role="muted")
        self.edit = button(tr("Settings…"), self._edit)
        self.pause = button(tr("Pause"), self._toggle_pause)
        self.check = button(tr("Check now"), self._check)
        self.remove = button(tr("Remove…"), self._ask_to_remove)
        advice = tr("Watch a folder or follow a feed, and new documents will arrive by themselves.")
        self.pages = pages(EmptyState("rss", tr("No sources yet"), advice), self.table)
        self.problems = ProblemsPanel(session)
        actions = row(label(tr("Folders and feeds"), "heading"), None, self.check, self.pause, self.edit, self.remove)
        watched = frame(column(actions, (self.pages, 1), self.detail, margins=14), "card")
        top = header(
            tr("Sources"),
            None,
            button(tr("Import feeds from OPML…"), lambda: import_opml(session, self), icon="tray-arrow-down"),
            button(tr("Export feeds as OPML…"), lambda: export_opml(session, self), icon="tray-arrow-up"),
            button(tr("Follow a feed…"), lambda: add_feed(session, self), icon="rss"),
            button(
                tr("Watch a folder…"), lambda: add_folder(session, self), icon="folder-plus-outline", role="primary"
            ),
        )
        upper, lower = (
            frame(column(watched, margins=(14, 14, 14, 7))),
            frame(column(self.problems, margins=(14, 7, 14, 14))),
        )
        self.setLayout(column(top, (splitter("sources", (upper, 350), (lower, 280), vertical=True), 1), spacing=0))
        self._show_selection()

    def refresh(self) -> None:
        def read() -> tuple[list[Source], list[ListedProblem], int]:
            sources = self.session.project.sources
            return list(sources), sources.problems.latest(PROBLEMS_SHOWN), len(sources.problems)

        self.session.read(self, read, self._show, key="sources")

    def reveal(self, problems: bool = False) -> None:
        (self.problems.table if problems else self.table).setFocus()

    def _show(self, found: tuple[list[Source], list[ListedProblem], int]) -> None:
        sources, problems, count = found
        self._sources = {source.id: source for source in sources}
        items = self.table.set_rows([_cells(source) for source in sources], list(self._sources))
        for item, source in zip(items, sources, strict=True):
            item.setIcon(0, icon("rss" if source.kind == "feed" else "folder-outline"))
            item.setToolTip(0, tooltip(source.name))
            item.setIcon(3, icon(*_HEALTH_ICONS[source.health]))
            item.setToolTip(3, tooltip(source.error))
        self.pages.setCurrentIndex(bool(sources))
        self.problems.show_problems(problems, count, self._sources)
        self._show_selection()

    def _selected(self) -> list[Source]:
        return [self._sources[key] for key in self.table.selected_keys()]

    def _show_selection(self) -> None:
        selected = self._selected()
        self.edit.setEnabled(len(selected) == 1)
        self.pause.setEnabled(bool(selected))
        self.remove.setEnabled(bool(selected))
        self.check.setEnabled(any(source.kind == "feed" for source in selected or self._sources.values()))
        self.pause.setText(tr("Resume") if selected and all(source.paused for source in selected) else tr("Pause"))
        one = selected[0] if len(selected) == 1 else None
        parts = [one.error] if one else []
        if one and one.kind == "feed" and one.next_check and not one.paused:
            parts.append(tr("Next check: {time}.", time=formats.short_date(one.next_check)))
        self.detail.setText(" ".join(parts).strip())
        set_role(self.detail, "bad" if one and one.error else "muted")

    def _edit(self) -> None:
        for source in self._selected()[:1]:
            edit_source(self.session, self, source.id)

    def _toggle_pause(self) -> None:
        project, selected = self.session.project, self._selected()
        paused = not all(source.paused for source in selected)
        self.session.write(
            lambda: [project.sources.update(each.id, paused=paused) for each in selected], Change.SOURCES
        )

    def _check(self) -> None:
        project, ids = self.session.project, self.table.selected_keys() or [None]
        self.session.write(lambda: list(map(project.sources.check_now, ids)), Change.SOURCES, say=tr("Checking feeds…"))

    def _ask_to_remove(self) -> None:
        session, selected = self.session, self._selected()
        names = formats.some([source.name for source in selected])
        confirm(
            self,
            tr("Remove sources"),
            tr("Stop watching {names}? Documents and labels stay, and no file is touched.", names=names),
            tr("Remove"),
            lambda: session.write(
                lambda: list(map(session.project.sources.remove, [each.id for each in selected])), Change.SOURCES
            ),
        )


def _cells(source: Source) -> list[str]:
    name, group = (formats.shortened(text, 40) for text in (source.name, source.group))
    times = (formats.short_date(source.last_new), formats.short_date(source.checked))
    problems = formats.count(source.problems) if source.problems else ""
    return [name, group, source.site or source.location, wording.health(source.health), *times, problems]
