"""The menu of each entry in the sidebar."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from tdt_app.language import tr
from tdt_app.ui import sources
from tdt_app.ui.monitor import places
from tdt_app.ui.monitor.entries import Entry
from tdt_app.ui.monitor.search import keep_search
from tdt_app.ui.topics.menu import fill_topic_menu

if TYPE_CHECKING:
    from tdt_app.ui.monitor.view import MonitorView


def fill(menu: QMenu, view: MonitorView, entry: Entry) -> None:
    session = view.session
    if place := entry.place:
        menu.addAction(tr("Mark all read"), lambda: view.corrections.mark_all_read(place.query))
        menu.addSeparator()
    if entry.key == ("heading", "sources"):
        sources.fill_menu(menu, session, view)
    elif entry.key == ("heading", "topics"):
        menu.addAction(tr("New topic…"), view.new_topic)
    elif entry.kind == "topic" and (topic := session.topic(entry.title)):
        fill_topic_menu(menu, session, view, topic)
    elif (source := entry.source) is not None:
        menu.addAction(tr("Source settings…"), lambda: sources.edit_source(session, view, source))
    elif entry.kind == "search":

        def forget() -> None:
            keep_search(session, entry.title, None)
            view.go(places.everything())

        menu.addAction(tr("Forget this search"), forget)
