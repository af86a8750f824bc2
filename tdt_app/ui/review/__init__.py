"""The keyboard-only review queue, and the review of an archive."""

from tdt_app.ui.review.archive import ArchiveDialog, review_archive

__all__ = ["ArchiveDialog", "review_archive"]
