"""Quality figures in the analyst's words."""

from math import isnan
from typing import TYPE_CHECKING

from tdt_app.language import tr
from tdt_app.ui.kit.formats import count, percent

if TYPE_CHECKING:
    from tdt_app.project.quality import Estimate, Figure


def measure_names() -> tuple[str, str, str]:
    return tr("Precision"), tr("Recall"), "F1"


def interval(figure: "Figure") -> str:
    """Empty where there is no figure, or no doubt."""
    low, high = percent(figure.low), percent(figure.high)
    return "" if isnan(figure.value) or low == high else f"{low[:-1]}–{high}"


def brief(figure: "Figure") -> str:
    return f"{percent(figure.value)} ({interval(figure)[:-1]})" if interval(figure) else percent(figure.value)


def basis(estimate: "Estimate") -> str:
    """What the figures rest on."""
    if estimate.is_exact:
        return tr("Every document has been judged.")
    if estimate.audits:
        return tr("the list as it is now; spot checks so far: {count}", count=count(estimate.audits))
    return tr("the list as it is now; not yet spot-checked")


def advice(estimate: "Estimate") -> str:
    if estimate.is_exact:
        return tr("Every document has been judged, so these figures are exact.")
    said = [tr("Your verdicts count as true. The rest is estimated, with ranges that should hold 19 times in 20.")]
    if estimate.audits:
        said.append(tr("More spot checks would narrow them."))
    else:
        said.append(tr("So far it rests on the filter's own confidence. Spot checks test that, and narrow the ranges."))
    if estimate.skipped:
        said.append(tr("Skipped, and taken to be like the rest: {count}.", count=estimate.skipped))
    return " ".join(said)
