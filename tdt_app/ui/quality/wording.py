"""Quality figures in the analyst's words."""

from math import isnan
from typing import TYPE_CHECKING

from tdt_app.language import tr
from tdt_app.ui.kit.formats import count, percent

if TYPE_CHECKING:
    from tdt_app.project.quality import Figure, Standing


def measure_names() -> tuple[str, str, str]:
    return tr("Precision"), tr("Recall"), "F1"


def interval(figure: "Figure") -> str:
    return "" if isnan(figure.value) else f"{percent(figure.low)[:-1]}–{percent(figure.high)}"


def brief(figure: "Figure", standing: "Standing") -> str:
    has_interval = standing.is_audited and not standing.is_exact and interval(figure)
    return f"{percent(figure.value)} ({interval(figure)[:-1]})" if has_interval else percent(figure.value)


def basis(standing: "Standing") -> str:
    """What the figures rest on."""
    if not standing.is_audited:
        return tr("on the documents you checked")
    if standing.is_exact:
        return tr("Every document has been judged.")
    if standing.topics_audited < standing.topics:
        return tr("audit of {audited} of {topics} topics", audited=standing.topics_audited, topics=standing.topics)
    return tr("by random audit, with 95% intervals")


def advice(standing: "Standing") -> str:
    more, margin = standing.advice
    if not standing.is_audited:
        return tr(
            "Too few audit answers to say how good the filter really is: {more} more are needed. Until then these "
            "figures count only the documents you checked, and miss the errors that nobody saw.",
            more=more,
        )
    if standing.is_exact:
        return tr("Every document has been judged, so these figures are exact.")
    said = [tr("Estimated from {count} audit answers.", count=count(standing.audits))]
    if more:
        said.append(tr("{more} more would narrow the intervals to about ±{margin}.", more=more, margin=percent(margin)))
    if standing.topics_audited < standing.topics:
        said.append(tr("Topics with no audit answer are left out."))
    if standing.skipped:
        said.append(tr("Skipped, and taken to be like the rest: {count}.", count=standing.skipped))
    return " ".join(said)
