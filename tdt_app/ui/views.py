"""The table of views. A view is one package and one line here, and is built when it is first shown."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from tdt_app.language import tr
from tdt_app.ui.kit import Session, View


@dataclass(frozen=True)
class ViewEntry:
    name: str
    title: str
    icon: str
    source: str  # "module:class" under tdt_app.ui, of a `View` that takes the session
    is_advanced: bool = False  # it is in the View menu, and on the rail only while it is open

    def load(self) -> Callable[[Session], View]:
        module, _, name = self.source.partition(":")
        return getattr(import_module(f"tdt_app.ui.{module}"), name)


def view_table() -> list[ViewEntry]:
    return [
        ViewEntry("today", tr("Today"), "weather-sunset-up", "today.view:TodayView"),
        ViewEntry("monitor", tr("Monitor"), "inbox-outline", "monitor.view:MonitorView"),
        ViewEntry("stories", tr("Stories"), "timeline-text-outline", "stories.view:StoriesView"),
        ViewEntry("names", tr("Names"), "account-search-outline", "names.view:NamesView"),
        ViewEntry("trends", tr("Trends"), "trending-up", "trends.view:TrendsView"),
        ViewEntry("review", tr("Review"), "checkbox-marked-circle-outline", "review.view:ReviewView"),
        ViewEntry("quality", tr("Quality"), "chart-line", "quality.view:QualityView"),
        ViewEntry("map", tr("Map"), "scatter-plot-outline", "map.view:MapView"),
        ViewEntry("team", tr("Team"), "account-multiple-outline", "team.view:TeamView"),
        ViewEntry("sources", tr("Sources"), "rss", "sources.view:SourcesView"),
        ViewEntry("lab", tr("Lab"), "flask-outline", "lab.view:LabView", is_advanced=True),
    ]
