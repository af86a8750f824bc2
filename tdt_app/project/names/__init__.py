"""`project.names`: the people, organisations and places in documents, with their spellings joined across languages."""

from tdt_app.project.names.gazetteer import KINDS
from tdt_app.project.names.names import MOST_DOCUMENTS, Name, Names

__all__ = ["KINDS", "MOST_DOCUMENTS", "Name", "Names"]
