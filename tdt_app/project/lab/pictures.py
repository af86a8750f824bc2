"""Charts of a comparison. Each draws on a figure that it is given, in that figure's style."""

from collections.abc import Callable, Iterator
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from scipy.special import ndtri

from tdt_app.engine.evaluation.measures import ratio
from tdt_app.engine.evaluation.results import Result
from tdt_app.errors import writing
from tdt_app.language import tr
from tdt_app.project.files.output import whole_file
from tdt_app.project.lab.comparison import Comparison
from tdt_app.resources import FONT_FAMILIES

_MOST_CURVES = 6
_MOST_TOPICS, _ROW_INCHES = 24, 0.15
_DET_TICKS = (0.001, 0.01, 0.05, 0.2, 0.5, 0.8)


def precision_recall(figure: Figure, comparison: Comparison, chosen: Result) -> None:
    axes = _axes(figure, tr("Recall"), tr("Precision"))
    for result, style in _lines(comparison, chosen):
        curve = result.curves["precision_recall"]
        axes.plot(curve["recall"], curve["precision"], **style)
    axes.set(xlim=(0, 1.01), ylim=(0, 1.02))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _legend(figure)


def det(figure: Figure, comparison: Comparison, chosen: Result) -> None:
    """On normal-deviate axes, where normally distributed scores give a straight line."""
    axes = _axes(figure, tr("False alarms"), tr("Misses"))
    for result, style in _lines(comparison, chosen):
        curve = result.curves["det"]
        axes.plot(*(ndtri(np.clip(curve[rate], 5e-4, 0.999)) for rate in ("false_alarm_rate", "miss_rate")), **style)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(ndtri(_DET_TICKS), [f"{tick * 100:g}%" for tick in _DET_TICKS])
    axes.set(xlim=ndtri([4e-4, 0.85]), ylim=ndtri([4e-4, 0.85]))
    _legend(figure)


def stream(figure: Figure, comparison: Comparison, chosen: Result) -> None:
    axes = _axes(figure, tr("Documents seen"), f"F{comparison.plan.beta:g}")
    for result, style in _lines(comparison, chosen):
        axes.plot(result.curves["stream"]["documents"], result.curves["stream"]["fbeta"], marker=".", **style)
    axes.set(xlim=(0, None), ylim=(0, 1.02))
    _legend(figure)


def confusion(figure: Figure, comparison: Comparison, chosen: Result) -> None:
    """As many of the largest topics as fit; the shade of a cell is its share of its row."""
    matrix, names = chosen.confusion, [*comparison.topics, tr("No topic")]
    sizes = matrix.sum(axis=1)
    most = int(np.clip((figure.get_figheight() - 1.1) / _ROW_INCHES, 4, _MOST_TOPICS))
    shown = np.sort(np.argsort(-sizes[:-1], kind="stable")[:most])
    shown = shown if comparison.exclusive else np.append(shown, len(names) - 1)
    counts = matrix[np.ix_(shown, shown)]
    shares, axes = ratio(counts, sizes[shown, None]), figure.subplots()
    ends = [matplotlib.rcParams["axes.facecolor"], matplotlib.rcParams["axes.prop_cycle"].by_key()["color"][0]]
    axes.imshow(np.sqrt(shares), cmap=LinearSegmentedColormap.from_list("", ends), vmin=0, vmax=1, aspect="auto")
    for (row, column), count in np.ndenumerate(counts.round()):
        if count:
            ink = "white" if shares[row, column] > 0.5 else None
            axes.text(
                column,
                row,
                f"{count:.0f}",
                ha="center",
                va="center",
                color=ink,
                fontsize="x-small" if len(shown) > 12 else "medium",
            )
    labels = [name if len(name) <= 22 else name[:21] + "…" for name in (names[index] for index in shown)]
    crowded = max(map(len, labels)) * len(labels) > 9 * figure.get_figwidth()
    slant: dict = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axes.set_xticks(range(len(shown)), labels, fontsize="small", **slant)
    axes.set_yticks(range(len(shown)), labels, fontsize="small")
    axes.set(xlabel=tr("Routed to"), ylabel=tr("Labelled as"))
    if len(comparison.topics) > most:
        axes.set_title(tr("The {count} largest topics", count=most))


PICTURES: dict[str, Callable[[Figure, Comparison, Result], None]] = {
    "precision-recall": precision_recall,
    "det": det,
    "confusion": confusion,
    "stream": stream,
}


def save_pictures(comparison: Comparison, folder: Path) -> list[Path]:
    """The curves, and the winner's confusion matrix, as PNG files."""
    folder = folder.expanduser()
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    installed, paths = set(font_manager.get_font_names()), []
    fonts = [family for family in ("DejaVu Sans", *FONT_FAMILIES) if family in installed]
    with matplotlib.rc_context({"font.family": fonts, "text.parse_math": False}):
        for name, draw in PICTURES.items():
            if name != "stream" or comparison.protocol == "stream":
                draw(figure := Figure((8, 6.5), dpi=150, layout="constrained"), comparison, comparison.best)
                paths.append(folder / f"{name}.png")
                with whole_file(paths[-1]) as scratch:
                    figure.savefig(scratch)
    return paths


def _axes(figure: Figure, across: str, up: str) -> Axes:
    axes = figure.subplots()
    axes.set(xlabel=across, ylabel=up)
    axes.grid()
    return axes


def _legend(figure: Figure) -> None:
    place: dict = (
        {"loc": "outside right upper"} if figure.get_figwidth() > 5 else {"loc": "outside upper right", "ncols": 3}
    )
    figure.legend(**place, fontsize="small", handlelength=1.2, columnspacing=1, frameon=False)


def _lines(comparison: Comparison, chosen: Result) -> Iterator[tuple[Result, dict]]:
    """The best few and the chosen one, which stands out."""
    for rank, result in enumerate(comparison.results):
        if rank < _MOST_CURVES or result is chosen:
            emphasis = {"linewidth": 2.4, "zorder": 3} if result is chosen else {"linewidth": 1.2, "alpha": 0.8}
            yield result, {"label": str(result.pair), **emphasis}
