"""Sources in the window: adding and editing them, importing files, and the page of sources and problems."""

from tdt_app.ui.sources.adding import add_feed, add_folder, export_opml, import_opml
from tdt_app.ui.sources.importing import import_files
from tdt_app.ui.sources.settings import edit_source

__all__ = ["add_feed", "add_folder", "edit_source", "export_opml", "import_files", "import_opml"]
