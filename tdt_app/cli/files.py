"""Commands that read documents from files, or write them to one."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tdt_app.cli.columns import column_options, columns_from
from tdt_app.cli.common import Place, opened, progress_bar, project_argument, say, topic_called

if TYPE_CHECKING:
    from tdt_app.project.files.files import Tally

_TOPICS_NAMED = 8  # enough to show that the right column or folders were taken


def _output_name(ctx: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
    if path is not None and path.suffix.lower() not in (".jsonl", ".csv", ".xlsx"):
        raise click.BadParameter("the name must end in .jsonl, .csv or .xlsx")
    return path


paths_argument = click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=Place(readable=False, path_type=Path)
)
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_output_name,
    help="A .jsonl, .csv or .xlsx file to write. By default, JSON Lines go to standard output.",
)


@click.command("add")
@project_argument
@paths_argument
@column_options
def add_command(project_path: Path, paths: tuple[Path, ...], **columns: Any) -> None:
    """Read files, folders and archives into a project, and route them."""
    with opened(project_path, create=True) as project:
        with progress_bar("Adding") as progress:
            tally = project.files.add(paths, columns_from(columns), progress=progress, on_problem=say)
        with progress_bar("Routing") as progress:
            project.routing.reroute(progress=progress)
    _finish(tally, f"Read {tally.read:,} documents: {tally.added:,} new, {tally.routed:,} routed to a topic.")


@click.command("learn")
@project_argument
@paths_argument
@click.option("--representative", is_flag=True, help="These documents are a fair sample of what will come.")
@column_options
def learn_command(project_path: Path, paths: tuple[Path, ...], representative: bool, **columns: Any) -> None:
    """Add labelled documents, and learn their topics.

    Labels come from a labels, label, topic or category field, or else from the names of subfolders.
    """
    with opened(project_path, create=True) as project:
        with progress_bar("Adding") as progress:
            tally = project.files.learn(
                paths, columns_from(columns), representative=representative, progress=progress, on_problem=say
            )
        with progress_bar("Learning") as progress:
            project.routing.reroute(progress=progress)
        topics = [topic.name for topic in project.topics]
    if tally.read and not tally.labelled:
        raise click.ClickException(
            f"Read {tally.read:,} documents, but found no labels. Name their column with --label-column, or put each "
            "topic's files in a subfolder."
        )
    names = ", ".join(topics[:_TOPICS_NAMED]) + "…" * (len(topics) > _TOPICS_NAMED)
    summary = f"Read {tally.read:,} documents, {tally.labelled:,} of them labelled. Topics: {len(topics):,}"
    _finish(tally, f"{summary} ({names})." if names else f"{summary}.")


@click.command("filter")
@project_argument
@paths_argument
@output_option
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
@column_options
def filter_command(
    project_path: Path, paths: tuple[Path, ...], output: Path | None, scheduler: str | None, **columns: Any
) -> None:
    """Route an archive and store nothing: one row per document."""
    with opened(project_path, readonly=True) as project, progress_bar("Filtering") as progress:
        to = output or sys.stdout.buffer
        tally = project.files.filter(
            paths, to, columns_from(columns), scheduler=scheduler, progress=progress, on_problem=say
        )
    _finish(tally, f"Filtered {tally.read:,} documents: {tally.routed:,} routed to a topic.")


@click.command("export")
@project_argument
@output_option
@click.option("--topic", help="Only the documents routed to this topic.")
@click.option("--search", "text", default="", help="Only the documents that this search finds.")
def export_command(project_path: Path, output: Path | None, topic: str | None, text: str) -> None:
    """Write every document, with its labels and decision."""
    from tdt_app.project import Query

    with opened(project_path, readonly=True) as project, progress_bar("Exporting") as progress:
        only = Query(text, topic=topic and topic_called(project, topic), descending=False) if text or topic else None
        count = project.files.export(output or sys.stdout.buffer, only, progress=progress)
    say(f"Exported {count:,} documents.")


def _finish(tally: Tally, summary: str) -> None:
    sys.stdout.flush()
    say(f"{summary} Could not be read: {len(tally.problems):,}." if tally.problems else summary)
    sys.exit(1 if tally.problems else 0)
