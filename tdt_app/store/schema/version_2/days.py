"""A date that was written with no time zone is told from one in UTC, so that it can keep its day everywhere."""

from tdt_app.store.schema.step import Step

# Version 1 did not record it. A date at exactly midnight UTC is a day that came with no time.
STEP = Step("""
ALTER TABLE documents ADD COLUMN zoneless INTEGER NOT NULL DEFAULT 0;
UPDATE documents SET zoneless = 1 WHERE date = round(date / 86400) * 86400;
""")
