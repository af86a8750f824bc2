"""`project.review`: the review queue, and reviewing an archive until there is proof."""

from tdt_app.engine.quality.remaining import Forecast
from tdt_app.project.quality.proof import Proof, ProofPlan
from tdt_app.project.review.archive import start_archive
from tdt_app.project.review.record import Record
from tdt_app.project.review.review import Aim, Gain, Question, Review

__all__ = ["Aim", "Forecast", "Gain", "Proof", "ProofPlan", "Question", "Record", "Review", "start_archive"]
