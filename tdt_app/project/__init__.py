"""The one door: every use case, for the window, the command line and scripts alike.

A part of `Project` such as `project.stories` is the class in `stories/stories.py`. What the parts take and return is
exported here, or by the part's own package if that loads on first use. docs/api.md says which names are promised.
"""

from tdt_app.engine.rules import Rules
from tdt_app.project.documents.library import Row
from tdt_app.project.files.files import Tally
from tdt_app.project.labels.authorship import Judgement
from tdt_app.project.labels.topics import TopicSummary
from tdt_app.project.project import Project
from tdt_app.project.routing.explaining import Doubt, Explanation, Neighbour
from tdt_app.project.routing.routing import LeanEffect, RuleEffect
from tdt_app.project.state.teaching import Topic
from tdt_app.project.state.warm_up import compile_when_needed
from tdt_app.sources import Columns, Problem
from tdt_app.store.browse import Query
from tdt_app.store.journal import Action

__all__ = [
    "Action",
    "Columns",
    "Doubt",
    "Explanation",
    "Judgement",
    "LeanEffect",
    "Neighbour",
    "Problem",
    "Project",
    "Query",
    "Row",
    "RuleEffect",
    "Rules",
    "Tally",
    "Topic",
    "TopicSummary",
    "compile_when_needed",
]
