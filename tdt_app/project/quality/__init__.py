"""`project.quality`: precision, recall and F that can be trusted."""

from tdt_app.engine.evaluation.curves import CalibrationBins
from tdt_app.engine.quality.estimates import Advice, Figure, Figures
from tdt_app.project.quality.quality import Quality
from tdt_app.project.quality.types import Confusion, Curve, Point, QualityHistory, QualityReport, Standing

__all__ = [
    "Advice",
    "CalibrationBins",
    "Confusion",
    "Curve",
    "Figure",
    "Figures",
    "Point",
    "Quality",
    "QualityHistory",
    "QualityReport",
    "Standing",
]
