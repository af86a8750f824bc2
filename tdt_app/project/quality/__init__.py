"""`project.quality`: precision, recall and F that can be trusted."""

from tdt_app.engine.quality.estimates import Figure, Figures
from tdt_app.project.quality.measuring import Quality
from tdt_app.project.quality.results import History, Report, Standing

__all__ = ["Figure", "Figures", "History", "Quality", "Report", "Standing"]
