"""`project.lab`: comparing methods, on a labelled corpus or a project's own labels, and mapping its documents."""

from tdt_app.engine import FILTERS, REDUCTIONS
from tdt_app.engine.evaluation.results import Result
from tdt_app.engine.pairs import Pair, refusal
from tdt_app.project.lab.comparison import Comparison, Plan, evaluate
from tdt_app.project.lab.lab import Lab
from tdt_app.project.lab.mapping import DocumentMap
from tdt_app.project.lab.methods import SHORTLIST, pairs_from

__all__ = [
    "FILTERS",
    "REDUCTIONS",
    "SHORTLIST",
    "Comparison",
    "DocumentMap",
    "Lab",
    "Pair",
    "Plan",
    "Result",
    "evaluate",
    "pairs_from",
    "refusal",
]
