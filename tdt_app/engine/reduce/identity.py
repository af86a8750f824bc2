"""No reduction."""

from typing import Any

from tdt_app.engine.arrays import Matrix
from tdt_app.engine.reduce.base import Reduction


class NoReduction(Reduction):
    """Passes the term vectors through."""

    def _fit(self, X: Matrix, y: Any) -> None:
        pass

    def _project(self, X: Matrix) -> Matrix:
        return X
