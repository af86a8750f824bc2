"""`tdt evaluate`."""

from __future__ import annotations

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tdt_app.cli.opening import opened
from tdt_app.cli.options import (
    column_options,
    columns_from,
    json_option,
    output_option,
    paths_argument,
)
from tdt_app.cli.printing import plain, print_json, print_table, progress_bar, say
from tdt_app.errors import InputError

if TYPE_CHECKING:
    from tdt_app.project.lab import Comparison

_SHOWN = ("micro_precision", "micro_recall", "micro_fbeta", "macro_fbeta", "micro_bep", "accuracy")


@click.command("evaluate")
@paths_argument
@click.option("--reducer", "reducers", multiple=True, metavar="R", help="A reduction, such as pca or rlda, or `all`.")
@click.option("--filter", "filters", multiple=True, metavar="F", help="A filter, such as auto or svm, or `all`.")
@click.option("--stream", is_flag=True, help="Replay the documents in time order, deciding before learning.")
@click.option("--folds", type=click.IntRange(min=2), default=5, show_default=True, help="For cross-validation.")
@click.option("--beta", type=float, default=1.0, show_default=True, help="How much recall counts beside precision.")
@click.option(
    "--estimates",
    type=click.Choice(["best", "all", "none"]),
    default="best",
    show_default=True,
    help="Which methods get all four error estimates. They take further fits.",
)
@click.option("--budget", default=15.0, show_default=True, metavar="SECONDS", help="For each method's further fits.")
@output_option([".json", ".jsonl"])
@click.option("--pictures", type=click.Path(file_okay=False, path_type=Path), help="A folder to draw the charts in.")
@json_option
@column_options
def evaluate_command(
    paths: tuple[Path, ...],
    reducers: tuple[str, ...],
    filters: tuple[str, ...],
    output: Path | None,
    pictures: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure methods on a labelled corpus, or on a project's labels.

    Repeat --reducer and --filter, or list names with commas, to compare every valid pair. With neither, a shortlist
    is compared. A corpus's own `split` field is honoured.
    """
    from tdt_app.project import lab

    try:
        pairs, reasons = lab.pairs_from(reducers, filters)
        plan = lab.Plan(pairs, *(options.pop(name) for name in ("stream", "folds", "beta", "estimates", "budget")))
    except InputError as error:
        raise click.UsageError(str(error)) from error
    for reason in [] if "all" in (*reducers, *filters) else reasons:
        say(f"Skipped: {reason}")
    with ExitStack() as stage:
        advance = stage.enter_context(progress_bar("Evaluating"))

        def progress(done: int, total: int | None) -> None:
            advance(done, total)

        def ranked(comparison: Comparison) -> None:
            nonlocal advance
            stage.close()  # the bar would overwrite the table
            if not as_json:
                _print_ranking(comparison)
            advance = stage.enter_context(progress_bar("Estimating errors"))

        if len(paths) == 1 and paths[0].suffix.lower() == ".tdt":
            with opened(paths[0], readonly=True) as project:
                comparison = project.lab.compare(plan, progress=progress, on_ranked=ranked)
        else:
            columns = columns_from(options)
            comparison = lab.evaluate(paths, plan, columns, progress=progress, on_problem=say, on_ranked=ranked)
    if as_json:
        print_json([comparison.as_dict()])
    else:
        _print_errors(comparison)
    if output:
        comparison.save(output)
    if pictures:
        from tdt_app.project.lab.pictures import save_pictures

        save_pictures(comparison, pictures)
    sys.exit(1 if comparison.problems else 0)


def _print_ranking(comparison: Comparison) -> None:
    f, results = f"F{comparison.plan.beta:g}", comparison.results
    print(comparison.describe(), end="\n\n")
    print_table(
        ("Method", "Prec.", "Recall", f, f"Macro {f}", "BEP", "Acc.", "Fit s", "Docs/s"),
        (
            (
                result.pair,
                *(f"{result.measures[name]:.3f}" for name in _SHOWN),
                f"{result.measures['fit_seconds']:.2f}",
                f"{result.measures['documents_per_second']:,.0f}",
            )
            for result in results
        ),
    )
    print(flush=True)


def _print_errors(comparison: Comparison) -> None:
    results = comparison.results
    if comparison.protocol == "stream":
        rows = [(r.pair, *(f"{r.measures[name]:.3f}" for name in ("t11su", "detection_cost"))) for r in results]
        print_table(("Method", "Utility (T11SU)", "Detection cost"), rows)
    else:
        rows = [(r.pair, *("" if rate is None else f"{rate:.3f}" for rate in r.errors.values())) for r in results]
        print_table(("Error rate", "Resubstitution", "Hold-out", "K-fold", "Leave-one-out"), rows)
    for note in comparison.notes + [f"{result.pair}: {note}" for result in results for note in result.notes]:
        print(plain(f"\n{note}"))
