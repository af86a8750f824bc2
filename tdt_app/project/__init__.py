"""The one door: every use case, for the window, the command line and scripts alike."""

from tdt_app.engine.compiled import on_first_compilation
from tdt_app.engine.rules import Rules
from tdt_app.project.documents.library import Row
from tdt_app.project.project import Project
from tdt_app.project.state.teaching import Topic
from tdt_app.sources import Columns, Problem
from tdt_app.store.browse import Query

__all__ = ["Columns", "Problem", "Project", "Query", "Row", "Rules", "Topic", "on_first_compilation"]
