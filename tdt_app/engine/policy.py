"""From probabilities to decisions: the analyst's lean towards precision or recall, and their verdicts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tdt_app.document import Status

YES, NO, UNJUDGED = 1, 0, -1  # in every table of documents × topics; scikit-learn too marks the unlabelled with -1
UNSURE_SHARE = 0.5  # of the threshold: from here up, a rejected document is worth the analyst's look
_FULL_LEAN = 3.0  # in log odds


def leaned(thresholds: NDArray, lean: NDArray | float) -> NDArray[np.float32]:
    """Thresholds moved towards recall (lean -1) or precision (lean 1)."""
    odds = thresholds * np.exp(_FULL_LEAN * lean)
    return (odds / (odds + 1 - thresholds)).astype(np.float32)


def expected_quality(probabilities: NDArray, accepted: NDArray) -> tuple[float | None, float | None]:
    """The precision and recall that accepting these would have, were the probabilities right."""
    found, relevant = float(probabilities[accepted].sum()), float(probabilities.sum())
    return found / int(accepted.sum()) if accepted.any() else None, found / relevant if relevant else None


@dataclass(frozen=True)
class Outcome:
    """Tables of documents × topics."""

    probabilities: NDArray[np.float32]
    accepted: NDArray[np.bool_]
    unsure: NDArray[np.bool_]

    @staticmethod
    def at(thresholds: NDArray, probabilities: NDArray) -> "Outcome":
        accepted = probabilities >= thresholds
        return Outcome(probabilities, accepted, ~accepted & (probabilities >= UNSURE_SHARE * thresholds))

    def overruled(self, said: NDArray[np.int8]) -> "Outcome":
        """With YES and NO taking the place of the model's word."""
        undecided = said == UNJUDGED
        return Outcome(self.probabilities, (self.accepted & undecided) | (said == YES), self.unsure & undecided)

    def statuses(self, is_new: NDArray | bool = False) -> list[Status]:
        """A first report is `new` even if a topic is unsure of it: that doubt must not hide an event."""
        rank = np.where(self.accepted.any(axis=1), 0, np.where(is_new, 1, np.where(self.unsure.any(axis=1), 2, 3)))
        return np.array(["routed", "new", "unsure", "none"], object)[rank].tolist()
