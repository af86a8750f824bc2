"""Which reduction goes with which filter. Nothing here imports an estimator until one is built."""

from typing import Any, NamedTuple

from tdt_app.engine.filters import FILTERS
from tdt_app.engine.reduce import REDUCTIONS
from tdt_app.errors import InputError
from tdt_app.language import tr

AUTO = "auto"


class Pair(NamedTuple):
    reducer: str
    filter: str

    def __str__(self) -> str:
        return self.filter if self.reducer == "none" else f"{self.reducer} + {self.filter}"

    def build(self, documents: int = 0) -> tuple[Any, Any]:
        """The two estimators, unfitted; if told how many documents the reduction will see, sized for them."""
        reduction, rule = REDUCTIONS[self.reducer].build(), FILTERS[self.filter].build()
        if REDUCTIONS[self.reducer].supervised and "metric" in rule.get_params():
            # Discriminants are scaled for distance, and with two classes there is one of them and so no angle.
            rule.set_params(metric="euclidean")
        if documents and not REDUCTIONS[self.reducer].supervised and "n_components" in reduction.get_params():
            # With nearly a component for each document, all documents are equally far apart.
            reduction.set_params(n_components=min(reduction.n_components, max(documents // 5, 4)))
        return reduction, rule


def choose_pair(reducer: str | None, filter: str | None) -> Pair:
    """As `named_pair`, but one that cannot work on text is refused."""
    if reason := refusal(pair := named_pair(reducer, filter)):
        raise InputError(reason)
    return pair


def named_pair(reducer: str | None, filter: str | None) -> Pair:
    """The pair of these names, a missing one being what suits the other."""
    reducer, filter = (name.strip().lower() if name else None for name in (reducer, filter))
    if reducer == AUTO:
        reducer = None
    for name, table in ((reducer, REDUCTIONS), (filter, FILTERS)):
        if name is not None and name not in table:
            raise InputError(
                tr("There is no method named {name}. Choose from: {names}.", name=name, names=", ".join(table))
            )
    filter = filter or (AUTO if reducer is None else "svm")
    return Pair(reducer or ("rlda" if FILTERS[filter].space == "reduced" else "none"), filter)


def refusal(pair: Pair) -> str | None:
    """Why a pair cannot work on text, or None if it can."""
    gives, needs = REDUCTIONS[pair.reducer].space, FILTERS[pair.filter].space
    if pair.filter == AUTO and gives != needs:
        return tr(
            "auto makes its own reduction, so it cannot follow {reducer}. Use it with none.", reducer=pair.reducer
        )
    if needs == "terms" and gives != needs:
        return tr(
            "{filter} needs the weights of terms, which are never negative, and {reducer} does not keep them. Use it "
            "with none.",
            filter=pair.filter,
            reducer=pair.reducer,
        )
    if needs == "reduced" and gives != needs:
        return tr(
            "{filter} needs a covariance, which for all the terms is too large and singular. Reduce them first, with "
            "pca or rlda.",
            filter=pair.filter,
        )
    if pair.reducer == "lda":
        return tr(
            "Text has more terms than documents, so the within-class scatter is singular and plain lda has no "
            "solution. Use rlda, pca-lda, null-lda, lda-qr, lda-gsvd or rdm."
        )
    return None
