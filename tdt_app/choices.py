"""Names that the front ends offer and the project accepts. They stand here so that `--help` need not load it."""

EXPORT_EXTENSIONS = (".jsonl", ".csv", ".xlsx", ".ris")
BRIEFING_FORMATS = {".html": "html", ".htm": "html", ".pdf": "pdf", ".docx": "docx"}
RECORD_EXTENSIONS = (".pdf", ".docx", ".json")
DOCUMENT_STATES = (
    "all",
    "routed",
    "unsure",
    "new",
    "none",
    "unrouted",
    "unread",
    "starred",
    "noted",
    "labelled",
    "unlabelled",
)
