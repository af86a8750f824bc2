"""Getting results out: briefings, and folders of originals."""

from tdt_app.ui.report.briefing import make_report
from tdt_app.ui.report.originals import copy_originals

__all__ = ["copy_originals", "make_report"]
