"""Which documents are judged by their passages, found without reading any text."""

from tdt_app.store.schema.step import Step

STEP = Step(
    "CREATE INDEX long_texts ON texts (row, length(CAST(text AS BLOB))) WHERE length(CAST(text AS BLOB)) > 12000;"
)
