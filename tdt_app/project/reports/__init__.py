"""`project.reports`: briefings, and folders of originals."""

from tdt_app.project.reports.briefing import Briefing, Item, Section
from tdt_app.project.reports.daily import Schedule
from tdt_app.project.reports.originals import Copied
from tdt_app.project.reports.reports import Reports

__all__ = ["Briefing", "Copied", "Item", "Reports", "Schedule", "Section"]
