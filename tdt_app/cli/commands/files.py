"""Commands that read documents from files, or write them to one."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tdt_app.choices import EXPORT_EXTENSIONS
from tdt_app.cli.opening import opened, topic_called
from tdt_app.cli.options import (
    column_options,
    columns_from,
    output_option,
    paths_argument,
    project_argument,
    search_option,
    topic_option,
)
from tdt_app.cli.printing import counted, progress_bar, say, summarise

if TYPE_CHECKING:
    from tdt_app.project.files.files import Tally

_TOPICS_NAMED = 8  # enough to show that the right column or folders were taken


_rows_option = output_option(EXPORT_EXTENSIONS, otherwise="By default, JSON Lines go to standard output.")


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
    _finish(tally, f"Read {counted(tally.read, 'document')}: {tally.added:,} new, {tally.routed:,} routed to a topic.")


@click.command("learn")
@project_argument
@paths_argument
@click.option("--representative", is_flag=True, help="These documents are a fair sample of what will come.")
@column_options
def learn_command(project_path: Path, paths: tuple[Path, ...], representative: bool, **columns: Any) -> None:
    """Add labelled documents, and learn their topics.

    Labels come from a labels, label, topic or category field, or else from the names of subfolders,
    or of the folders themselves if several are given, as in `train/*`.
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
            f"Read {counted(tally.read, 'document')}, but found no labels. Name their column with --label-column, "
            "or put each topic's files in a subfolder."
        )
    names = ", ".join(topics[:_TOPICS_NAMED]) + "…" * (len(topics) > _TOPICS_NAMED)
    summary = f"Read {counted(tally.read, 'document')}, {tally.labelled:,} of them labelled. Topics: {len(topics):,}"
    summary = f"{summary} ({names})." if names else f"{summary}."
    if tally.changed or tally.held_back:
        summary += f" Verdicts changed: {tally.changed:,}. Held back, as the project's are newer: {tally.held_back:,}."
    _finish(tally, summary)


@click.command("filter")
@project_argument
@paths_argument
@_rows_option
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
    _finish(tally, f"Filtered {counted(tally.read, 'document')}: {tally.routed:,} routed to a topic.")


@click.command("export")
@project_argument
@_rows_option
@topic_option
@search_option
def export_command(project_path: Path, output: Path | None, topic: str | None, text: str) -> None:
    """Write every document, with its labels and decision."""
    from tdt_app.project import Query

    with opened(project_path, readonly=True) as project, progress_bar("Exporting") as progress:
        only = Query(text, topic=topic and topic_called(project, topic), descending=False) if text or topic else None
        count = project.files.export(output or sys.stdout.buffer, only, progress=progress)
    say(f"Exported {counted(count, 'document')}.")


def _finish(tally: Tally, summary: str) -> None:
    summarise(summary, len(tally.problems))
    sys.exit(1 if tally.problems else 0)
