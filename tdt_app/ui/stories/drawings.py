"""The charts of volume over time. They run on the chart thread."""

from datetime import timedelta
from typing import TYPE_CHECKING, Any

from tdt_app.language import tr
from tdt_app.ui.kit import Theme
from tdt_app.ui.kit.formats import duration
from tdt_app.ui.kit.plotting import date_axis, say_instead

if TYPE_CHECKING:
    from tdt_app.project.trends import Decomposition, Volume

_MOST_CYCLES = 4


def per_step(step: timedelta) -> str:
    names = {1: tr("Documents an hour"), 24: tr("Documents a day"), 7 * 24: tr("Documents a week")}
    return names.get(round(step / timedelta(hours=1))) or tr("Documents in {time}", time=duration(step))


def draw_volume(volume: "Volume", parts: "Decomposition | None", figure: Any, theme: Theme) -> None:
    """Bars, with the bursts picked out; and with `parts`, the trend."""
    if not volume.starts:
        say_instead(figure, theme, tr("There are no dated documents to chart."))
        return
    axes = figure.subplots()
    bars = {"width": volume.step * 0.86, "align": "edge", "linewidth": 0}
    axes.bar(_starts(volume), volume.counts, color=theme.tint(theme.accent, 0.55), **bars)
    if volume.is_burst.any():
        axes.bar(_starts(volume), volume.counts * volume.is_burst, color=theme.warning, label=tr("Burst"), **bars)
    if parts and parts.cycles:
        axes.plot(_middles(volume), parts.trend, color=theme.text, linewidth=1.4, label=tr("Trend"))
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0, borderpad=0)
    axes.set_title(per_step(volume.step), color=theme.muted, fontsize=8.5)
    axes.set_ylim(bottom=0)
    axes.locator_params(axis="y", integer=True, nbins=4, min_n_ticks=1)
    axes.grid(True, axis="y")
    _time_axis(axes, volume)


def draw_cycles(volume: "Volume", parts: "Decomposition", figure: Any, theme: Theme) -> None:
    """Each cycle inside its envelope, which shows when it was strong."""
    if not parts.cycles:
        say_instead(figure, theme, tr("There is too little history to show cycles."))
        return
    cycles, times = parts.cycles[:_MOST_CYCLES], _middles(volume)
    rows = figure.subplots(len(cycles), sharex=True, sharey=True, squeeze=False)[:, 0]
    for axes, cycle in zip(rows, cycles, strict=True):
        axes.fill_between(times, -cycle.amplitude, cycle.amplitude, color=theme.tint(theme.accent), linewidth=0)
        axes.plot(times, cycle.values, color=theme.accent, linewidth=1.2)
        length = duration(volume.step * cycle.length)
        title = tr("About every {time}: {share:.0%} of the variation around the trend", time=length, share=cycle.share)
        axes.set_title(title, color=theme.muted, fontsize=8.5, pad=2)
        axes.locator_params(axis="y", nbins=2)
    _time_axis(rows[-1], volume)


def _starts(volume: "Volume") -> list:
    return [start.replace(tzinfo=None) for start in volume.starts]  # matplotlib would show them in UTC


def _middles(volume: "Volume") -> list:
    return [start + volume.step / 2 for start in _starts(volume)]


def _time_axis(axes: Any, volume: "Volume") -> None:
    date_axis(axes.xaxis)
    axes.set_xlim(_starts(volume)[0], _starts(volume)[-1] + volume.step)
