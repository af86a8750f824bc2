"""Watched folders and feeds, and what could not be read: `project.sources`."""

from tdt_app.project.sources.types import USUAL_INTERVAL, ListedProblem, Recognising, Source, Update
from tdt_app.sources.preview import Preview

__all__ = ["USUAL_INTERVAL", "ListedProblem", "Preview", "Recognising", "Source", "Update"]
