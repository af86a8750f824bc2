"""A project's documents as points on a plane."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tdt_app.engine.stories.describing import key_terms
from tdt_app.engine.terms import Frequencies
from tdt_app.errors import InputError
from tdt_app.language import current_language, tr
from tdt_app.project.documents.library import Library
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.stories.reading import is_chinese, spread
from tdt_app.store import documents, stories

MOST_DOCUMENTS = 5000
_MOST_CLUSTERS = 18
_SMALL = 40  # documents
_DESCRIBED = 80  # of a cluster's documents, from which it is named


class Cluster(NamedTuple):
    name: str  # its key terms
    x: float
    y: float


@dataclass(frozen=True)
class DocumentMap:
    points: np.ndarray  # documents × 2
    ids: list[str]
    titles: list[str]
    topics: list[str | None]  # one the analyst gave it, else the likeliest that it is routed to
    labelled: list[bool]  # that topic is the analyst's word
    stored: int  # documents in the project, of which these are the latest
    clusters: list[Cluster]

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


class Mapper:
    """It keeps the last layout, so that labelling moves no point on the map by meaning."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._last: tuple[object, np.ndarray, list[Cluster]] | None = None

    def map(self, by: str) -> DocumentMap:
        if by not in ("meaning", "topic"):
            raise InputError(tr("A map is made by meaning or by topic."))
        db = self._workspace.db
        stored = documents.current(db, 0, documents.count(db))
        rows = Library(self._workspace).rows(stored[-MOST_DOCUMENTS:])
        given = [next((name for name, relevant in row.verdicts.items() if relevant), None) for row in rows]
        topics = [name or next(iter(row.topics), None) for name, row in zip(given, rows, strict=True)]
        numbers = {topic: number for number, topic in enumerate(dict.fromkeys(topics))} | {None: -1}
        wanted = [row.row for row in rows], [numbers[topic] for topic in topics] if by == "topic" else None
        last, key = self._last, (wanted, current_language(), self._workspace.terms.edition)
        if last is None or last[0] != key:
            last = self._last = key, *self._lay_out(*wanted)
        ids, titles, labelled = [row.id for row in rows], [row.headline for row in rows], [n is not None for n in given]
        return DocumentMap(last[1], ids, titles, topics, labelled, len(stored), last[2])

    def _lay_out(self, rows: list[int], classes: list[int] | None) -> tuple[np.ndarray, list[Cluster]]:
        from scipy.cluster.vq import kmeans2

        from tdt_app.engine.reduce.plane import plane

        bags = self._workspace.terms.bags(rows)
        points = plane(bags, None if classes is None else np.array(classes))
        if (count := min(_MOST_CLUSTERS, int(np.sqrt(len(rows) / 2)))) < 2:
            return points, []
        background = Frequencies(bags)
        with warnings.catch_warnings(action="ignore"):  # of a cluster that has become empty
            cluster_of = kmeans2(points, count, minit="++", seed=0)[1]
        clusters = []
        for members in (np.flatnonzero(cluster_of == cluster) for cluster in np.unique(cluster_of)):
            leads = stories.leads(self._workspace.db, [rows[at] for at in spread(members.tolist(), _DESCRIBED)], 600)
            own = [lead for lead in leads if is_chinese(*lead) == current_language().startswith("zh")]
            terms = key_terms(own if 4 * len(own) >= len(leads) else leads, background)
            x, y = np.median(points[members], axis=0).tolist()
            # The name would hide most of a small cluster, so it goes above.
            clusters.append(Cluster(_name(terms), x, float(points[members, 1].max()) if len(members) < _SMALL else y))
        return points, clusters


def _name(terms: list[str]) -> str:
    """The first three that are words, and not forms of one word such as Korea and Korean."""
    words: dict[str, str] = {}
    for term in terms:
        if len(word := re.sub("['’]s$", "", term)) > 1 and not word[0].isdigit():
            words.setdefault(word[:4].casefold(), word)
    return " · ".join(list(words.values())[:3])
