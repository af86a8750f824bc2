"""Alerts are kept, so that those raised while nobody was looking can be read later."""

from tdt_app.store.schema.step import Step

_SQL = """
CREATE TABLE alerts (                   -- no words, so a deleted document leaves no trace here
    kind TEXT NOT NULL,                 -- story, burst or arrivals
    subject INTEGER NOT NULL,           -- the id of the story, or else of the topic
    day TEXT NOT NULL,                  -- empty for a story, which is told only once
    time REAL NOT NULL,
    documents INTEGER NOT NULL,
    seen INTEGER NOT NULL,
    PRIMARY KEY (kind, subject, day)
) WITHOUT ROWID;
"""

STEP = Step(_SQL, primary=("alerts",))
