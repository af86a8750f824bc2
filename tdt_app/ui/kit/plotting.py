"""Small things that charts have in common. They run on the chart thread."""

from typing import Any

from tdt_app.ui.kit.formats import percent
from tdt_app.ui.kit.theme import Theme


def say_instead(figure: Any, theme: Theme, text: str) -> None:
    """For a chart with nothing to show yet."""
    figure.text(0.5, 0.5, text, ha="center", va="center", color=theme.muted, fontsize=9.5, linespacing=1.5)


def percent_axis(axis: Any, steps: int) -> None:
    ticks = [step / steps for step in range(steps + 1)]
    axis.set_ticks(ticks, [percent(tick) for tick in ticks])
    axis.grid(True)


def date_axis(axis: Any) -> None:
    """Dates in figures, which read the same in every language."""
    from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

    locator = AutoDateLocator(minticks=3, maxticks=8)
    formats = ["%Y", "%Y-%m", "%m-%d", "%H:%M", "%H:%M", "%H:%M:%S"]
    zeros = ["%Y", "%Y-%m", "%m-%d", "%m-%d", "%H:%M", "%H:%M:%S"]
    offsets = ["", "", "%Y", *["%Y-%m-%d"] * 3]
    axis.set_major_locator(locator)
    axis.set_major_formatter(ConciseDateFormatter(locator, formats=formats, zero_formats=zeros, offset_formats=offsets))
