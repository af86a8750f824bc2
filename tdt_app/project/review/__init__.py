"""`project.review`: the review queue, and reviewing an archive until there is proof."""

from tdt_app.project.review.proof import Plan, Proof
from tdt_app.project.review.reviewing import Aim, Gain, Question, Review

__all__ = ["Aim", "Gain", "Plan", "Proof", "Question", "Review"]
