"""A lesson, cut down to a bounded size and laid out on the workbench."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.routing.contract import Collection
from tdt_app.engine.routing.labels import Lesson
from tdt_app.engine.routing.vectors import Rows
from tdt_app.engine.routing.workbench import Workbench, lots

MOST_EXAMPLES = 400  # in a mean, which gains nothing from more
_MOST_VERDICTS = 16_000
_MOST_TERMS = 6_000_000


@dataclass(frozen=True)
class Material:
    lesson: Lesson
    used: Rows  # which of the lesson's verdicts; the next four go with these
    places: Rows
    relevant: NDArray[np.bool_]
    complete: NDArray[np.bool_]
    shares: NDArray[np.float64]  # how many verdicts each stands for
    keywords: Rows  # the place of the topic's keywords, if it has any

    @staticmethod
    def gather(bench: Workbench, collection: Collection, lesson: Lesson) -> Material:
        most = int(np.clip(_MOST_TERMS / (bench.typical_length + 1), 2 * MOST_EXAMPLES, _MOST_VERDICTS))
        used, shares = np.arange(len(lesson.rows)), np.ones(len(lesson.rows))
        if len(used) > most:
            # A rare topic keeps its examples, and the latest single verdicts all count.
            rates = np.full(len(used), _rate(len(used), most))
            rates[lesson.relevant] = max(rates[0], _rate(int(lesson.relevant.sum()), 2 * MOST_EXAMPLES))
            rates[np.flatnonzero(~lesson.complete)[-most // 2 :]] = 1
            used = np.flatnonzero(lots(lesson.rows) < rates)
            shares = 1 / rates[used]
        places = bench.places(collection, lesson.rows[used])
        keywords = np.array([bench.place_of_text(collection, lesson.seed)] if lesson.seed else [], np.int64)
        return Material(lesson, used, places, lesson.relevant[used], lesson.complete[used], shares, keywords)

    def among(self, rows: Rows) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which of these rows have a verdict, and which are examples."""
        verdicts = np.zeros(max(rows.max(initial=0), self.lesson.rows.max(initial=0)) + 1, np.int8)
        verdicts[self.lesson.rows] = 1 + self.lesson.relevant.view(np.int8)
        return verdicts[rows] > 0, verdicts[rows] > 1


def _rate(count: int, most: int) -> float:
    """The share to keep. It is a power of two, so that one more verdict seldom changes the choice."""
    return 0.5 ** max(0, np.ceil(np.log2(max(count, 1) / most)))
