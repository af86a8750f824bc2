"""A briefing's chart: the documents in each topic, day by day if the period has several."""

import io
from collections.abc import Callable
from datetime import date, timedelta
from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib import font_manager, rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tdt_app.language import tr
from tdt_app.project.reports.briefing import Briefing, Section
from tdt_app.project.reports.style import ACCENT, CHART_INCHES, INK, MUTED
from tdt_app.resources import FONT_FAMILIES

_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#5544aa", "#a0a8b6")  # Okabe and Ito
_FEWEST_BARS = 3
_Series = tuple[tuple[str, tuple[int, ...]], ...]


def chart(briefing: Briefing, sections: list[Section]) -> bytes:
    """As a PNG."""
    series = sorted(((each.title, tuple(each.volume)) for each in sections), key=lambda each: -sum(each[1]))
    if len(series) > len(_COLOURS):
        rest = np.sum([volume for _, volume in series[len(_COLOURS) - 1 :]], axis=0)
        series[len(_COLOURS) - 1 :] = [(tr("Other topics"), tuple(rest.tolist()))]
    days = briefing.days_a_bar
    unit = tr("Documents a day") if days == 1 else tr("Documents in {count} days", count=days)
    return _drawn(tuple(series), briefing.first_day, days, unit)


def drawn(draw: Callable[[Figure], None]) -> bytes:
    """A PNG of the size and in the letters that the pages use."""
    installed = set(font_manager.get_font_names())
    families = [family for family in ("DejaVu Sans", *FONT_FAMILIES[1:]) if family in installed]
    with rc_context({"font.family": families, "font.size": 7, "text.parse_math": False, "text.color": INK}):
        draw(figure := Figure(CHART_INCHES, dpi=200, layout="constrained", facecolor="white"))
        figure.savefig(picture := io.BytesIO(), format="png", dpi=200, facecolor="white")
    return picture.getvalue()


@lru_cache(1)  # a preview is laid out again at each tick of a box
def _drawn(series: _Series, first_day: date, days_a_bar: int, unit: str) -> bytes:
    return drawn(partial(_draw, series, first_day, days_a_bar, unit))


def _draw(series: _Series, first_day: date, days_a_bar: int, unit: str, figure: Any) -> None:
    names = [name if len(name) <= 24 else name[:23] + "…" for name, _ in series]
    volumes = np.array([volume for _, volume in series])
    axes, places = figure.add_subplot(facecolor="white"), range(volumes.shape[1])
    if len(places) < _FEWEST_BARS:
        axes.bar_label(axes.barh(range(len(names)), volumes.sum(axis=1), 0.7, color=ACCENT), padding=3)
        axes.set_yticks(range(len(names)), names)
        axes.set(xticks=[], ylim=(max(len(names), 4) - 0.5, -0.5))
    else:
        stacked = zip(volumes, volumes.cumsum(axis=0), _COLOURS, strict=False)
        bars = [axes.bar(places, volume, 0.75, top - volume, color=colour) for volume, top, colour in stacked]
        # Set afterwards, because matplotlib leaves out a name that begins with an underscore.
        legend = figure.legend(bars, ["-"] * len(bars), loc="outside right upper", frameon=False, handlelength=1)
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(name)
        ticks = places[:: -(-len(places) // 7)]
        days = [str(first_day + timedelta(tick * days_a_bar)) for tick in ticks]
        axes.set_xticks(ticks, [day[5:] if days_a_bar == 1 else day for day in days])
        axes.set_ylabel(unit, color=MUTED)
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
        axes.grid(axis="y", color="#dce0e7", linewidth=0.5)
    axes.tick_params(colors=MUTED, length=0)
    axes.set_axisbelow(True)
    axes.spines[:].set_visible(False)
