"""Comparing methods, on a labelled corpus or on a project's own labels, and mapping a project's documents."""

from tdt_app.project.lab.comparison import Comparison, Plan, Result, evaluate
from tdt_app.project.lab.facade import Lab
from tdt_app.project.lab.mapping import DocumentMap
from tdt_app.project.lab.methods import FILTERS, REDUCTIONS, SHORTLIST, Pair, pairs_from, refusal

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
