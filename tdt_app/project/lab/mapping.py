"""A project's documents as points on a plane."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.project.documents.library import Library
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import documents

MOST_DOCUMENTS = 5000


@dataclass(frozen=True)
class DocumentMap:
    points: np.ndarray  # documents × 2
    ids: list[str]
    titles: list[str]
    topics: list[str | None]  # one the analyst gave it, else the likeliest that it is routed to
    labelled: list[bool]  # that topic is the analyst's word
    stored: int  # documents in the project, of which these are the latest

    def groups(self) -> list[tuple[str | None, np.ndarray, np.ndarray]]:
        """Each topic with its routed and its labelled points: no topic first, then the largest."""
        labelled = np.array(self.labelled, bool)
        members = {topic: np.array([each == topic for each in self.topics]) for topic in dict.fromkeys(self.topics)}
        order = sorted(members, key=lambda topic: (topic is not None, -members[topic].sum()))
        return [(t, self.points[members[t] & ~labelled], self.points[members[t] & labelled]) for t in order]

    def nearest(self, point: tuple[float, float], corner: tuple[float, float]) -> int | None:
        """The document nearest to a point, if one is in the ellipse that fits the box around it with this corner."""
        distances = np.square((self.points - point) / np.subtract(corner, point)).sum(axis=1)
        return int(distances.argmin()) if len(distances) and distances.min() <= 1 else None

    def within(self, outline: Sequence[tuple[float, float]]) -> list[int]:
        """The documents inside a polygon."""
        from matplotlib.path import Path

        return np.flatnonzero(Path(outline).contains_points(self.points)).tolist() if len(outline) > 2 else []


def document_map(workspace: Workspace, reducer: str) -> DocumentMap:
    from tdt_app.engine.reduce.plane import plane

    if reducer not in ("pca", "lda"):
        raise InputError(tr("A map is made by pca or lda."))
    stored = documents.current(workspace.db, 0, documents.count(workspace.db))
    rows = Library(workspace).rows(stored[-MOST_DOCUMENTS:])
    given = [next((name for name, relevant in row.verdicts.items() if relevant), None) for row in rows]
    topics = [name or next(iter(row.topics), None) for name, row in zip(given, rows, strict=True)]
    classes = np.array([topic or "" for topic in topics]) if reducer == "lda" else None
    points = plane(workspace.terms.bags([row.row for row in rows]), classes) if rows else np.zeros((0, 2))
    ids, titles = [row.id for row in rows], [row.headline for row in rows]
    return DocumentMap(points, ids, titles, topics, [name is not None for name in given], len(stored))
