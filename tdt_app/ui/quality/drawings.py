"""The quality charts. These functions run on the chart thread."""

from typing import TYPE_CHECKING, Any

from tdt_app.language import tr
from tdt_app.ui.kit import Theme
from tdt_app.ui.kit.formats import percent, shortened
from tdt_app.ui.kit.plotting import date_axis, percent_axis, say_instead
from tdt_app.ui.quality.wording import measure_names

if TYPE_CHECKING:
    from tdt_app.project.quality import QualityHistory, QualityReport

_MARKERS = "os^"  # the measures differ in more than colour


def over_time(
    history: "QualityHistory", figure: Any, theme: Theme, *, small: bool = False, by_date: bool = False
) -> None:
    if not (points := history.points):
        say_instead(figure, theme, tr("Give a topic keywords or an example,\nand precision and recall appear here."))
        return
    axes = figure.add_subplot()
    across = [point.time.astimezone().replace(tzinfo=None) if by_date else point.verdicts for point in points]
    for measure, name in enumerate(measure_names()[: 2 if small else 3]):
        values, lows, highs = zip(*(point.figures[measure] for point in points), strict=True)
        colour = theme.colour(measure)
        axes.plot(across, values, color=colour, label=name, marker=_MARKERS[measure], markevery=[-1], markersize=4.5)
        if measure < 2:
            axes.fill_between(across, lows, highs, color=colour, alpha=0.15, linewidth=0)
            axes.vlines(across[-1], lows[-1], highs[-1], color=colour, alpha=0.3, linewidth=3)
    percent_axis(axes.yaxis, 2 if small else 4)
    axes.set_ylim(-0.04, 1.06)
    if by_date:
        date_axis(axes.xaxis)
    else:
        first, span = points[0].verdicts, max(points[-1].verdicts - points[0].verdicts, 5)
        axes.set_xlim(first - span * 0.02, first + span * 1.02)
        axes.locator_params(axis="x", integer=True, nbins=6)
    if small:
        axes.set_xticks([])
    else:
        axes.set_xlabel("" if by_date else tr("Verdicts given"))
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, borderaxespad=0, columnspacing=1.2)


def trade_off(report: "QualityReport", figure: Any, theme: Theme) -> None:
    if report.curve is None:
        say_instead(figure, theme, tr("Nothing left to estimate"))
        return
    axes = _square(figure, theme, tr("Recall"), tr("Precision"))
    even, now = report.curve.break_even, report.estimate.figures
    axes.plot(report.curve.recall, report.curve.precision, color=theme.colour(0))
    axes.plot(even, even, "D", color=theme.colour(2), label=tr("Break-even {value}", value=percent(even)))
    axes.plot(now.recall.value, now.precision.value, "o", color=theme.colour(4), label=tr("Current threshold"))
    axes.legend(loc="lower left", handletextpad=0.1)


def calibration(report: "QualityReport", figure: Any, theme: Theme) -> None:
    if report.calibration is None:
        say_instead(figure, theme, tr("Too few spot checks"))
        return
    axes = _square(figure, theme, tr("Probability given"), tr("Share on topic"))
    axes.plot(report.calibration.predicted, report.calibration.observed, "o-", color=theme.colour(0), markersize=4)


def confusions(report: "QualityReport", figure: Any, theme: Theme) -> None:
    if not report.confusions:
        say_instead(figure, theme, tr("No errors among the\ndocuments you checked."))
        return
    axes, shown, none = figure.add_subplot(), report.confusions[:6], tr("no topic")
    bars = axes.barh(range(len(shown)), [c.documents for c in shown], height=0.28, color=theme.colour(4))
    axes.bar_label(bars, fmt="{:,.0f}", padding=3, color=theme.muted)
    for place, each in enumerate(shown):
        axes.text(
            0,
            place - 0.22,
            f"{shortened(each.true or none, 22)} → {shortened(each.given or none, 22)}",
            in_layout=False,
        )
    axes.set_ylim(5.5, -0.8)
    axes.margins(x=0.12)
    axes.set_axis_off()


def _square(figure: Any, theme: Theme, across: str, up: str) -> Any:
    axes = figure.add_subplot(xlabel=across, ylabel=up, xlim=(-0.03, 1.05), ylim=(-0.03, 1.05))
    axes.plot([0, 1], [0, 1], "--", color=theme.border, linewidth=1)
    percent_axis(axes.xaxis, 2)
    percent_axis(axes.yaxis, 2)
    return axes
