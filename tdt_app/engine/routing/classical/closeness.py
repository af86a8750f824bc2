"""How near a document is to each topic's examples among the terms, where whatever makes it new is still seen."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tdt_app.engine.evaluation.measures import ratio

_LONE_EXAMPLE = 0.16  # the cosine to expect between the only example of a topic and its next document
_SUSPECT_SHARE, _SUSPECT_DEVIATIONS = 0.5, 2.0
_FOREIGN_SHARE = 0.55


@dataclass(frozen=True)
class Closeness:
    centres: sparse.csr_array  # topics × terms, of unit length
    typical: np.ndarray  # an example's mean cosine to the centre of the other examples

    @staticmethod
    def of(vectors: sparse.csr_array, examples: np.ndarray) -> tuple["Closeness", np.ndarray]:
        """Also the cosines of these rows, each example being left out of its own topic's centre."""
        sums = sparse.csr_array(examples.T, dtype=float) @ vectors
        squares, own = (sums * sums).sum(axis=1), examples * (vectors * vectors).sum(axis=1)[:, None]
        dots = (vectors @ sums.T).toarray()
        rest = squares - 2 * dots * examples + own
        cosines = ratio(dots - own, np.sqrt(np.where(rest > 1e-6, rest, 0)))
        counts = examples.sum(axis=0)
        cosines[examples & (counts == 1)] = _LONE_EXAMPLE
        typical = np.maximum((cosines * examples).sum(axis=0) / counts, 0.02)
        return Closeness(sparse.csr_array(sums * ratio(1, np.sqrt(squares))[:, None]), typical), cosines

    def cosines(self, vectors: sparse.csr_array) -> np.ndarray:
        return (vectors @ self.centres.T).toarray()

    def suspects(self, cosines: np.ndarray, examples: np.ndarray) -> np.ndarray:
        """Rows so near a topic that, unless judged, they may well be in it and must not serve as its background."""
        cuts = _SUSPECT_SHARE * self.typical
        for topic, (column, example) in enumerate(zip(cosines.T, examples.T, strict=True)):
            # The lower half of the others shows their spread, even where the topic is a large part of them.
            low, middle = np.quantile(column[~example], [0.16, 0.5])
            cuts[topic] = np.clip(middle + _SUSPECT_DEVIATIONS * (middle - low), cuts[topic], self.typical[topic])
        return cosines > cuts

    def familiarity(self, cosines: np.ndarray) -> np.ndarray:
        """Near 1 for a document about as close as the examples are, falling to 0 for one of some other subject."""
        closeness = (cosines / (_FOREIGN_SHARE * self.typical)) ** 6
        return closeness / (1 + closeness)
