"""Beside the queue: the gain curve, what is left, and the proof."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Chart, Session, Theme
from tdt_app.ui.kit.formats import count, percent, percent_at_least
from tdt_app.ui.kit.plotting import say_instead
from tdt_app.ui.kit.widgets import button, card, column, label, row, set_role

if TYPE_CHECKING:
    from tdt_app.project.review import Gain, Proof


class GainPanel(QWidget):
    def __init__(self, session: Session, prove: Callable[[], object]) -> None:
        super().__init__()
        self.gain: Gain | None = None
        self._session = session
        self.counts = [label(role="figure") for _ in range(3)]
        self.chart = Chart(session, tr("Gain curve"))
        spent = tr("Reading has stopped paying: the next 100 documents should bring less than one find.")
        self.left, self.pays = label(wrap=True), label(spent, "good", wrap=True)
        self.pays.hide()
        self.bound, self.details = label(wrap=True), label(role="muted", wrap=True)
        self.prove = button(tr("Prove it…"), prove, icon="shield-check-outline")
        names = (tr("Found"), tr("Judged"), tr("Not yet judged"))
        tiles = [column(label(name, "muted"), value, spacing=0) for name, value in zip(names, self.counts, strict=True)]
        self.setLayout(
            column(
                (card("", row(*tiles), (self.chart, 1), self.left, self.pays), 1),
                card("", row(label(tr("Proof"), "heading"), None, self.prove), self.bound, self.details),
                spacing=12,
            )
        )

    def show_gain(self, gain: "Gain") -> None:
        self.gain, proof = gain, gain.proof
        for value, number in zip(self.counts, (gain.found, gain.read, gain.unread), strict=True):
            value.setText(count(number))
        self.chart.plot(partial(_draw, gain))
        is_whole = not self._session.is_importing
        self.left.setText(_what_is_left(gain) if is_whole else tr("The archive is still being read in."))
        self.pays.setVisible(is_whole and gain.unread > 0 and gain.can_stop)
        self.prove.setEnabled(is_whole and gain.read + gain.unread > 0)
        self.bound.setVisible(proof is not None)
        if proof is None:
            self.details.setText(tr("A curve is only a guess. Reading a random sample proves how much you have found."))
            return
        bound, confidence = percent_at_least(proof.bound), percent(proof.confidence)
        self.bound.setText(
            tr(
                "Proved so far: you have found at least {bound}, with {confidence} confidence.",
                bound=bound,
                confidence=confidence,
            )
        )
        set_role(self.bound, "good" if proof.is_reached and is_whole else "")
        self.details.setText("\n".join(_how_the_proof_stands(proof)))


def _what_is_left(gain: "Gain") -> str:
    if not gain.unread:
        return tr("Every document has been judged.") if gain.read else tr("There are no documents yet.")
    if (forecast := gain.forecast) is None:
        return tr("Read on: it is too early to guess how many are left.")
    if gain.untried:
        return tr(
            "Finds have dried up, but some languages or parts of the archive have hardly been tried. "
            "The next documents come from those: {count} to go.",
            count=count(gain.untried),
        )
    if forecast.is_open_ended:
        return tr("Finds have not slowed down enough to guess how many are left.")
    left, low, high = (count(round(number)) for number in (forecast.left, forecast.low, forecast.high))
    return tr("Left to find: about {left} ({low} to {high}), going by the curve.", left=left, low=low, high=high)


def _how_the_proof_stands(proof: "Proof") -> Iterator[str]:
    more, recall = count(proof.to_read), percent(proof.recall)
    yield tr("Read at random: {read}, of which on topic: {hits}.", read=count(proof.read), hits=count(proof.hits))
    if proof.is_reached:
        yield tr("The aim of {recall} is proved.", recall=recall)
    else:
        yield tr(
            "{more} more to prove {recall}, if nothing turns up. You may stop at any time.", more=more, recall=recall
        )
    if proof.latecomers:
        yield tr("Unread and outside the sample: {count}.", count=count(proof.latecomers))
    if proof.unreadable:
        yield tr(
            "Files that could not be read, and are not covered: {count}. See Sources.", count=count(proof.unreadable)
        )


def _draw(gain: "Gain", figure: Any, theme: Theme) -> None:
    read, found = len(gain.curve) - 1, int(gain.curve[-1])
    if not read:
        say_instead(figure, theme, tr("Your finds are charted here."))
        return
    axes = figure.add_subplot(xlabel=tr("Documents read"), ylabel=tr("Found"))
    axes.plot(gain.curve, color=theme.colour(0))
    axes.fill_between(range(read + 1), gain.curve, color=theme.colour(0), alpha=0.12, linewidth=0)
    axes.set(xlim=(0, max(read, 10)), ylim=(0, max(found, 5) * 1.1))
    axes.locator_params(integer=True, nbins=5)
    axes.grid(axis="y")
