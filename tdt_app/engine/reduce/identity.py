"""No reduction."""

from typing import Any

import numpy as np

from tdt_app.engine.matrices import Matrix
from tdt_app.engine.reduce.base import Reduction
from tdt_app.engine.reduce.projection import Projection


class NoReduction(Reduction):
    """Passes the term vectors through."""

    def _fit(self, X: Matrix, y: Any) -> None:
        self.projection_ = Projection(np.zeros((0, 0)), np.zeros(0))
