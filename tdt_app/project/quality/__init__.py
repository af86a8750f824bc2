"""`project.quality`: precision, recall and F that can be trusted."""

from tdt_app.engine.evaluation.curves import CalibrationBins
from tdt_app.engine.quality.estimates import Curve, Figure, Figures
from tdt_app.project.quality.quality import Quality
from tdt_app.project.quality.types import Confusion, Estimate, Point, QualityHistory, QualityReport

__all__ = [
    "CalibrationBins",
    "Confusion",
    "Curve",
    "Estimate",
    "Figure",
    "Figures",
    "Point",
    "Quality",
    "QualityHistory",
    "QualityReport",
]
