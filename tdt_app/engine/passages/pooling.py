"""From its passages' probabilities to a document's.

Each passage is another chance of a false alarm, so its odds are divided by a power of their number. The first power
would hold a book no likelier than an article to touch on a topic. `research/passages.py` measures the compromise.
"""

import numpy as np
from numpy.typing import NDArray

_ALLOWANCE = 1 / 3
_SUREST = 1 - 1e-7


def allowed(probabilities: NDArray[np.float32]) -> NDArray[np.float32]:
    """For one document's passages × topics: what each passage says of the whole."""
    chances = np.minimum(probabilities.astype(float), _SUREST)
    odds = chances / (1 - chances) / len(chances) ** _ALLOWANCE
    return (odds / (1 + odds)).astype(np.float32)
