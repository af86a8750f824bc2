"""What state a topic's filter is in, and what it needs next."""

from tdt_app.language import tr
from tdt_app.project.labels.topics import TopicSummary
from tdt_app.ui.kit import formats


def state(summary: TopicSummary) -> tuple[str, str]:
    """A word or two, and the role that colours it."""
    if summary.topic.paused:
        return tr("Paused"), "muted"
    if not summary.examples and not summary.topic.keywords:
        return (tr("Rules only"), "warning") if summary.topic.rules.always else (tr("Not taught"), "bad")
    return (tr("Learning"), "warning") if summary.provisional else (tr("Trained"), "good")


def need(summary: TopicSummary) -> str:
    yes, no = formats.count(summary.examples), formats.count(summary.counterexamples)
    if summary.topic.paused:
        return tr("It keeps what it has, and catches nothing new.")
    if not summary.examples:
        if summary.topic.keywords:
            return tr("Going by keywords alone. Confirm a few suggestions.")
        return tr("Give it two or three examples, or some keywords.")
    if summary.provisional:
        return tr("{yes} in, {no} out. A few more verdicts will firm it up.", yes=yes, no=no)
    return tr("Taught by {yes} in and {no} out.", yes=yes, no=no)
