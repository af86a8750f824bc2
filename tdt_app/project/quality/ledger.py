"""One reading of the verdicts and audit draws, with each group of near-duplicates counted once."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tdt_app.engine.policy import NO, UNJUDGED, YES
from tdt_app.engine.quality.estimates import ANSWER
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import documents
from tdt_app.store import quality as stored

# With the filter's decision just before it, if `is_test`.
_VERDICT = np.dtype(
    [
        *(("topic", "i8"), ("moment", "f8"), ("probability", "f8"), ("accepted", "?"), ("relevant", "?")),
        *(("row", "i8"), ("is_test", "?"), ("imported", "?")),
    ]
)


class Ledger:
    """A *unit* is a document with its near-duplicates, and goes by the first of their rows."""

    def __init__(self, workspace: Workspace) -> None:
        db = workspace.db
        self.topics = workspace.teaching.topics()
        # What names rows is read before the rows are counted, since more may be arriving.
        self._draws: dict[int, list[stored.Audit]] = {}
        for draw in stored.audits(db):
            self._draws.setdefault(draw.topic, []).append(draw)
        verdicts = np.array(stored.verdicts_in_order(db), _VERDICT)
        self._complete = np.array(stored.complete_labels(db), np.int64).reshape(-1, 2)
        copies, retired = np.array(stored.copies(db), np.int64).reshape(-1, 2), documents.retired(db)
        rows = np.arange(documents.count(db))
        self.present = ~np.isin(rows, retired)
        original, first = rows.copy(), np.full(len(rows), len(rows))
        original[copies[:, 0]] = copies[:, 1]
        np.minimum.at(first, original[self.present], rows[self.present])
        self.unit_of = np.where(self.present, first[original], rows)
        self.is_unit = self.present & (self.unit_of == rows)
        self.moment = float(verdicts["moment"].max(initial=0))
        verdicts = verdicts[self.present[verdicts["row"]] & np.isin(verdicts["topic"], [t.id for t in self.topics])]
        self._verdicts = verdicts
        _, places = np.unique(verdicts["topic"] * len(rows) + self.unit_of[verdicts["row"]], return_index=True)
        # Only the first verdict on a unit tests the filter, which has learned from it by the second.
        self._firsts = verdicts[np.sort(places)]
        self.checks = self._firsts[self._firsts["is_test"]]

    def said(self, topic: int) -> NDArray[np.int8]:
        """YES, NO or UNJUDGED for every row."""
        said = np.full(len(self.present), UNJUDGED, np.int8)
        said[self._complete[self._complete[:, 1] >= topic, 0]] = NO
        verdicts = self._verdicts[self._verdicts["topic"] == topic]
        said[verdicts["row"]] = np.where(verdicts["relevant"], YES, NO)
        return said

    def said_of_units(self, topic: int) -> NDArray[np.int8]:
        """The same at the rows of units: a yes for any copy is a yes."""
        said, of_units = self.said(topic), np.full(len(self.present), UNJUDGED, np.int8)
        for word in (NO, YES):
            of_units[self.unit_of[self.present & (said == word)]] = word
        return of_units

    def unjudged(self, topic: int) -> NDArray[np.int64]:
        """The units that no verdict has touched."""
        return np.flatnonzero(self.is_unit & (self.said_of_units(topic) == UNJUDGED))

    def read(self, topic: int) -> NDArray:
        """The first verdict on each unit that the analyst judged here, in order."""
        return self._firsts[(self._firsts["topic"] == topic) & ~self._firsts["imported"]]

    def gain_curve(self, topic: int) -> NDArray[np.int64]:
        """The finds after each of those, from none."""
        return np.r_[0, np.cumsum(self.said_of_units(topic)[self.unit_of[self.read(topic)["row"]]] == YES)]

    def corrections(self, topic: int, until: ArrayLike = np.inf) -> NDArray[np.int64]:
        """How many verdicts up to each of these moments did more than confirm a rejection."""
        firsts = self._firsts[self._firsts["topic"] == topic]
        return np.searchsorted(firsts["moment"][firsts["accepted"] | firsts["relevant"]], until, "right")

    def answers(self, topic: int, moments: ArrayLike, *decided: ArrayLike) -> NDArray:
        """An array of ANSWER, from the moments of draws, and their probabilities, decisions and verdicts."""
        return np.rec.fromarrays([*map(np.asarray, decided), self.corrections(topic, moments)], ANSWER)

    def draws(self, topic: int) -> list[stored.Audit]:
        return self._draws.get(topic, [])

    def audit(self, topic: int) -> tuple[NDArray, list[stored.Audit], int]:
        """The answers that count, the draws that await one, and how many were skipped.

        Answers count only up to the first draw that awaits one. Otherwise the analyst, by coming across drawn
        documents elsewhere, would choose which of them count.
        """
        answers, waiting, skipped = [], list[stored.Audit](), 0
        draws = [draw for draw in self.draws(topic) if self.present[draw.row]]
        for draw, word in zip(
            draws, self.said_of_units(topic)[self.unit_of[[d.row for d in draws]]] if draws else (), strict=True
        ):
            if word == UNJUDGED and draw.skipped:
                skipped += 1
            elif word == UNJUDGED:
                waiting.append(draw)
            elif not waiting:
                answers.append((draw.moment, draw.probability, draw.accepted, word == YES))
        return self.answers(topic, *np.reshape(answers, (-1, 4)).T), waiting, skipped
