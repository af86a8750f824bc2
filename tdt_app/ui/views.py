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

    def load(self) -> Callable[[Session], View]:
        module, _, name = self.source.partition(":")
        return getattr(import_module(f"tdt_app.ui.{module}"), name)


def view_table() -> list[ViewEntry]:
    return [
        ViewEntry("monitor", tr("Monitor"), "inbox-outline", "monitor.view:MonitorView"),
        ViewEntry("stories", tr("Stories"), "timeline-text-outline", "stories.view:StoriesView"),
        ViewEntry("trends", tr("Trends"), "trending-up", "stories.trends:TrendsView"),
        ViewEntry("review", tr("Review"), "checkbox-marked-circle-outline", "review.view:ReviewView"),
        ViewEntry("quality", tr("Quality"), "chart-line", "quality.view:QualityView"),
        ViewEntry("map", tr("Map"), "scatter-plot-outline", "map.view:MapView"),
        ViewEntry("lab", tr("Lab"), "flask-outline", "lab.view:LabView"),
        ViewEntry("team", tr("Team"), "account-multiple-outline", "team.view:TeamView"),
        ViewEntry("sources", tr("Sources"), "rss", "sources.view:SourcesView"),
    ]
