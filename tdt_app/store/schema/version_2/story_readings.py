"""How far the analyst has followed each story."""

from tdt_app.store.schema.step import Step

STEP = Step(
    """
CREATE TABLE story_readings (row INTEGER PRIMARY KEY);  -- a story was read when this was its latest document
""",
    primary=("story_readings",),
)
