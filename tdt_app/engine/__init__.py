"""Arrays in, arrays out: term vectors, reductions, filters, routing, stories and evaluation.

Every reduction and filter is a scikit-learn estimator: `from tdt_app.engine import RegularisedLDA, SVMFilter`.
"""

from typing import Any

from tdt_app.engine.filters import FILTERS
from tdt_app.engine.reduce import REDUCTIONS

_ESTIMATORS = {method.class_name: method for method in (*REDUCTIONS.values(), *FILTERS.values())}
__all__ = ["FILTERS", "REDUCTIONS", *_ESTIMATORS]


def __getattr__(name: str) -> Any:
    # On demand, because scikit-learn takes over a second to import.
    if name in _ESTIMATORS:
        return _ESTIMATORS[name].load()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
