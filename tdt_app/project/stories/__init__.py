"""`project.stories`: reading the events that the engine has found, and correcting them."""

from tdt_app.engine.stories.differences import Passage
from tdt_app.project.stories.stories import ORDERS, Stories
from tdt_app.project.stories.types import Account, Story, TimelineEntry

__all__ = ["ORDERS", "Account", "Passage", "Stories", "Story", "TimelineEntry"]
