"""The Stories view, and the things that other views can do with a story or a document."""

from tdt_app.ui.stories.dialogs import show_differences, show_similar, track_as_topic

__all__ = ["show_differences", "show_similar", "track_as_topic"]
