"""`project.today`: what matters since the analyst last looked."""

from tdt_app.project.today.alerts import Alert
from tdt_app.project.today.quiet import QuietSource
from tdt_app.project.today.today import Digest, Entry, Group, Today

__all__ = ["Alert", "Digest", "Entry", "Group", "QuietSource", "Today"]
