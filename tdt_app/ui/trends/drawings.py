"""The charts that compare several subjects. They run on the chart thread."""

from collections import Counter
from typing import TYPE_CHECKING, Any, NamedTuple

from tdt_app.language import tr
from tdt_app.ui.kit import Theme
from tdt_app.ui.kit.formats import percent, shortened
from tdt_app.ui.kit.plotting import date_axis, say_instead
from tdt_app.ui.stories.drawings import per_step

if TYPE_CHECKING:
    from tdt_app.project.trends import Volume

_MOST_SHARES = 6
_ROOM_FOR_A_FIGURE = 0.08  # of a bar
_FEWEST_ROWS = 3  # so that one bar is not as thick as the chart


class Line(NamedTuple):
    name: str
    colour: str
    volume: "Volume"


def draw_lines(lines: list[Line], figure: Any, theme: Theme) -> None:
    """The chips above the chart are its legend."""
    if not lines[0].volume.starts:
        say_instead(figure, theme, tr("There are no dated documents to chart."))
        return
    axes, step = figure.subplots(), lines[0].volume.step
    times = [start.replace(tzinfo=None) + step / 2 for start in lines[0].volume.starts]
    for _, colour, volume in lines:
        axes.plot(times, volume.counts, color=colour, marker="o" if len(times) < 40 else "", markersize=3)
    axes.set_title(per_step(step), color=theme.muted, fontsize=8.5)
    axes.set_ylim(bottom=0)
    axes.locator_params(axis="y", integer=True, nbins=4, min_n_ticks=1)
    axes.grid(True, axis="y")
    date_axis(axes.xaxis)


def draw_shares(subjects: list[tuple[str, dict[str, int]]], figure: Any, theme: Theme) -> None:
    """A bar for each subject, divided among the parts that are largest overall."""
    overall = Counter[str]()
    for _, counts in subjects:
        overall.update({part: count / sum(counts.values()) for part, count in counts.items() if count})
    if not overall:
        say_instead(figure, theme, tr("Nothing matches"))
        return
    parts = [part for part, _ in overall.most_common() if part][:_MOST_SHARES]
    colours = [*(theme.tint(theme.colour(place), 0.55) for place in range(len(parts))), theme.border]
    axes, bars = figure.subplots(), {}
    for place, (_, counts) in enumerate(subjects):
        total, left = sum(counts.values()), 0.0
        known = [counts.get(part, 0) for part in parts]
        for name, count, colour in zip([*parts, tr("Others")], [*known, total - sum(known)], colours, strict=True):
            if share := count / max(total, 1):
                bars[name] = axes.barh(place, share, 0.72, left, color=colour, edgecolor=theme.surface)
                if share >= _ROOM_FOR_A_FIGURE:
                    axes.text(left + share / 2, place, percent(share), ha="center", va="center", fontsize=8)
                left += share
    axes.set_yticks(range(len(subjects)), [shortened(name, 16) for name, _ in subjects])
    axes.set(xticks=[], xlim=(0, 1), ylim=(max(len(subjects), _FEWEST_ROWS) - 0.5, -0.5))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    names = [name for name in (*parts, tr("Others")) if name in bars]
    # Set afterwards, because matplotlib leaves out a name that begins with an underscore.
    legend = figure.legend(
        [bars[name] for name in names], ["-"] * len(names), loc="outside right upper", handlelength=1
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(shortened(name, 22))
