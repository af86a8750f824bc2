"""A topic's stopping test: its stored samples, read against the verdicts now in force."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.policy import UNJUDGED, YES
from tdt_app.engine.quality import stopping
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.project.quality.ledger import Ledger
from tdt_app.store import Database, problems, settings
from tdt_app.store import quality as stored

MOST_LATECOMERS = 20  # documents that came after the sample was drawn are simply read; more make a new archive


@dataclass(frozen=True)
class ProofPlan:
    """What a proof would cost, in documents to read."""

    least: int  # if nothing relevant turns up
    likely: int  # if as much is left as the gain curve suggests
    unread: int
    is_early: bool  # ranked reading still pays, and more of it would make the proof cheaper


@dataclass(frozen=True)
class Proof:
    """With this `confidence`, recall is at least `bound`. That holds whenever the analyst stops."""

    recall: float  # the aim
    confidence: float
    bound: float
    most_left: int
    read: int
    hits: int
    to_read: int  # to reach the aim, if nothing more turns up
    latecomers: int  # unread and outside the sample: the bound takes them all to be relevant
    unreadable: int  # files that could not be read, of which it says nothing

    @property
    def is_reached(self) -> bool:
        return self.bound >= self.recall


class StoppingTest:
    def __init__(self, db: Database, ledger: Ledger, topic: int) -> None:
        self._db, self._ledger, self._topic = db, ledger, topic
        self._said, self._unjudged = ledger.said_of_units(topic), ledger.unjudged(topic)
        self._found = int((self._said == YES).sum())
        self._stages = stored.proof_stages(db, topic)

    def sampled(self) -> NDArray[np.int64]:
        """The units that were read in random order."""
        return np.concatenate([self._unjudged[:0], *(self._pool(s)[: self._count(s).read] for s in self._stages)])

    def answers(self) -> NDArray:
        """The verdicts on those, as an array of ANSWER."""
        read = self._ledger.read(self._topic)
        read = read[read["is_test"] & np.isin(self._ledger.unit_of[read["row"]], self.sampled())]
        return self._ledger.answers(
            self._topic, read["moment"], read["probability"], read["accepted"], read["relevant"]
        )

    def upcoming(self) -> NDArray[np.int64]:
        if not self._stages:
            raise InputError(tr("Choose the recall to prove first."))
        pool, latecomers = self._pool(self._stages[-1]), self._latecomers(self._stages)
        return np.concatenate([latecomers, pool[(self._said[pool] == UNJUDGED) & ~np.isin(pool, latecomers)]])

    def plan(self, recall: float, confidence: float, left: float, is_early: bool) -> ProofPlan:
        """`left` is the guess at how many relevant documents are unread."""
        _check(recall, confidence)
        stages = self._continued()
        least, likely = (self._cost(stages, recall, confidence, guess) for guess in (0, left))
        return ProofPlan(least, max(least, likely), len(self._unjudged), is_early)

    def begin(self, recall: float, confidence: float) -> None:
        _check(recall, confidence)
        self._stages = self._continued()
        with self._db.write(durable=True):
            stored.replace_proof(self._db, self._topic, self._stages)
            settings.put(self._db, f"proof {self._topic}", [recall, confidence])

    def status(self) -> Proof | None:
        if not self._stages:
            return None
        recall, confidence = settings.get(self._db, f"proof {self._topic}")
        counts, late = list(map(self._count, self._stages)), len(self._latecomers(self._stages))
        left = late + stopping.most_left(counts, len(self._unjudged) - late, confidence)
        bound = stopping.least_recall(self._found, left)
        to_read = 0 if bound >= recall else self._cost(self._stages, recall, confidence, 0)
        read, hits = sum(count.read for count in counts), sum(count.hits for count in counts)
        unreadable = len({problem.path for problem in problems.listed(self._db)})
        return Proof(recall, confidence, bound, left, read, hits, to_read, late, unreadable)

    def _continued(self) -> list[stored.ProofStage]:
        """The stages to go on with. Finds made by ranked reading meanwhile call for a fresh one."""
        stages = self._stages if len(self._latecomers(self._stages)) <= MOST_LATECOMERS else []
        if stages:
            last = self._count(stages[-1])
            if last.found == last.hits:
                return stages
            stages = [*stages[:-1], stages[-1]._replace(read=last.read)]
        order = np.random.default_rng([self._topic, len(stages), len(self._unjudged)]).permutation(self._unjudged)
        return [*stages, stored.ProofStage(self._topic, len(stages), order.astype("<i4").tobytes(), None)]

    def _cost(self, stages: list[stored.ProofStage], recall: float, confidence: float, left: float) -> int:
        counts, late = list(map(self._count, stages)), len(self._latecomers(stages))
        return late + stopping.cost(counts, len(self._unjudged) - late, self._found, recall, confidence, left)

    def _pool(self, stage: stored.ProofStage) -> NDArray[np.int64]:
        rows = np.frombuffer(stage.pool, "<i4").astype(np.int64)
        return rows[np.isin(rows, np.flatnonzero(self._ledger.is_unit))]

    def _count(self, stage: stored.ProofStage) -> stopping.Stage:
        """A stage has been read as far as its first unjudged document."""
        said = self._said[self._pool(stage)]
        read = int(np.argmax(np.append(said[: stage.read], UNJUDGED) == UNJUDGED))
        return stopping.Stage(len(said), read, int((said[:read] == YES).sum()), int((said == YES).sum()))

    def _latecomers(self, stages: list[stored.ProofStage]) -> NDArray[np.int64]:
        covered = np.ones(len(self._unjudged), bool)
        for stage in stages:
            covered &= np.isin(self._unjudged, self._pool(stage))
        return self._unjudged[~covered]


def _check(recall: float, confidence: float) -> None:
    if not (0 < recall <= 1 and 0.5 <= confidence < 1):
        raise InputError(tr("The recall must be above 0 and at most 1, and the confidence from 0.5 to below 1."))
