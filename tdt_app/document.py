"""What goes into a project, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

Status = Literal["routed", "unsure", "new", "none"]


@dataclass(slots=True)
class Document:
    """One text to route. A missing id derives from the content, and a naive date means UTC."""

    text: str
    id: str | None = None
    title: str | None = ""
    date: datetime | None = None
    source: str | None = None
    url: str | None = None
    meta: Mapping[str, Any] | None = None


@dataclass(slots=True)
class Decision:
    """Where one document goes. `topics` includes the analyst's verdicts; `probabilities` is the model's own."""

    id: str
    topics: tuple[str, ...]
    probabilities: Mapping[str, float]
    status: Status
    story: int | None = None
    is_new: bool | None = None
    novelty: float | None = None
