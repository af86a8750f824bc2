"""Topics in the analyst's words: how one stands, what it needs next, and what they said of a document."""

from tdt_app.language import tr
from tdt_app.project.labels.topics import TopicSummary
from tdt_app.ui.kit import formats

FIRST_EXAMPLES = 5  # until it has these, the likeliest documents teach a topic most; then the borderline ones do


def verdict(relevant: bool) -> str:
    return tr("You put this in the topic.") if relevant else tr("You kept this out of the topic.")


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
    if summary.provisional and summary.examples >= FIRST_EXAMPLES:
        return tr("{yes} in, {no} out. Borderline cases will firm it up.", yes=yes, no=no)
    if summary.provisional:
        return tr("{yes} in, {no} out. Confirm a few more suggestions.", yes=yes, no=no)
    return tr("Taught by {yes} in and {no} out.", yes=yes, no=no)
