"""matplotlib figures in the colours of a theme. Only the chart thread imports this, since it takes a second."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from tdt_app.ui.kit.theme import FONT_FAMILIES, FONT_FILES, Theme

DPI = 96
# It warns whenever a fallback font lacks the exact weight.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


@contextmanager
def drawn(draw: Callable[[Figure, Theme], object], theme: Theme, size: tuple[int, int], scale: float) -> Iterator[Any]:
    """The canvas of a figure of this size in logical pixels. Render or save it inside the block."""
    with matplotlib.rc_context(_style(theme)):
        figure = Figure((size[0] / DPI, size[1] / DPI), dpi=DPI * scale, layout="constrained")
        canvas = FigureCanvasAgg(figure)
        draw(figure, theme)
        yield canvas


@cache
def _style(theme: Theme) -> Any:
    for path in FONT_FILES:
        font_manager.fontManager.addfont(path)
    installed = set(font_manager.get_font_names())
    return {
        "font.family": [family for family in (*FONT_FAMILIES, "DejaVu Sans") if family in installed],
        "font.size": 8.5,
        "text.parse_math": False,  # a topic may be called "$5 to $10"
        "text.color": theme.text,
        "figure.facecolor": theme.surface,
        "axes.facecolor": theme.surface,
        "axes.edgecolor": theme.border,
        "axes.labelcolor": theme.muted,
        "axes.prop_cycle": cycler(color=theme.series),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 10,
        "axes.titlelocation": "left",
        "axes.axisbelow": True,
        "grid.color": theme.border,
        "grid.linewidth": 0.6,
        "legend.frameon": False,
        "lines.linewidth": 1.8,
        "xtick.color": theme.border,
        "ytick.color": theme.border,
        "xtick.labelcolor": theme.muted,
        "ytick.labelcolor": theme.muted,
    }
