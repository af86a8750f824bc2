"""The live chart's points. Audit draws are no longer weighted."""

from tdt_app.store.schema.step import Step

STEP = Step(
    """
CREATE TABLE estimates (                -- the live chart: a topic's last estimate with each number of verdicts
    topic INTEGER NOT NULL,             -- 0: all together
    verdicts INTEGER NOT NULL,
    time REAL NOT NULL,
    figures TEXT NOT NULL,              -- JSON: [value, low, high] of precision, recall and F1
    PRIMARY KEY (topic, verdicts)
) WITHOUT ROWID;
ALTER TABLE audits DROP COLUMN weight;
ALTER TABLE audits DROP COLUMN open_accepted;
ALTER TABLE audits DROP COLUMN open_rejected;
""",
    primary=("estimates",),
)
