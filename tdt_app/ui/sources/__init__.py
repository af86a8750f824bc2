"""Sources in the window: adding and editing them, importing files, and the page of sources and problems."""

from tdt_app.ui.sources.adding import export_opml
from tdt_app.ui.sources.addresses import AddressTicks
from tdt_app.ui.sources.importing import import_files
from tdt_app.ui.sources.intake import fill_menu, take
from tdt_app.ui.sources.settings import edit_source

__all__ = ["AddressTicks", "edit_source", "export_opml", "fill_menu", "import_files", "take"]
