"""Getting results out: tables, briefings, and folders of originals."""

from tdt_app.ui.report.briefing import write_briefing
from tdt_app.ui.report.originals import copy_originals
from tdt_app.ui.report.tables import export, filter_archive

__all__ = ["copy_originals", "export", "filter_archive", "write_briefing"]
