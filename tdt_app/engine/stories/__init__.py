"""Events found in a stream with no labels: detection, first stories, links, copies and segmentation."""

from tdt_app.engine.stories.detector import Detection, StoryDetector
from tdt_app.engine.stories.preparing import arrivals
from tdt_app.engine.stories.segments import segment

__all__ = ["Detection", "StoryDetector", "arrivals", "segment"]
