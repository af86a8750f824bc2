"""Undoing a merge takes the documents that it brought out of the project, and redoing it puts them back."""

from tdt_app.store.schema.step import Step

STEP = Step(
    """
CREATE TABLE withheld (                 -- documents that an undone merge had brought, with the ids that they had
    row INTEGER PRIMARY KEY,
    id TEXT NOT NULL
);
""",
    primary=("withheld",),
)
