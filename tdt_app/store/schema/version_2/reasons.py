"""Why a review excluded a document."""

from tdt_app.store.schema.step import Step

STEP = Step(
    """
CREATE TABLE reasons (
    topic INTEGER NOT NULL,
    row INTEGER NOT NULL,
    time REAL NOT NULL,                 -- of the no that it explains: it lapses and returns with that verdict
    reason TEXT NOT NULL,
    PRIMARY KEY (topic, row)
) WITHOUT ROWID;
""",
    primary=("reasons",),
)
