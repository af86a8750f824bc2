"""Commands that give results to people: a briefing, and folders of originals."""

from __future__ import annotations

from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tdt_app.choices import BRIEFING_FORMATS
from tdt_app.cli.opening import opened, topic_called
from tdt_app.cli.options import (
    DAY,
    NonEmptyPath,
    output_option,
    project_argument,
    search_option,
    topic_option,
)
from tdt_app.cli.printing import counted, progress_bar, say
from tdt_app.errors import StorageError

if TYPE_CHECKING:
    from tdt_app.project.reports import Briefing


@click.command("report")
@project_argument
@output_option(BRIEFING_FORMATS, required=True)
@click.option(
    "--from", "first", type=DAY, metavar="YYYY-MM-DD", help="The first day. By default, a week before the end."
)
@click.option("--to", "last", type=DAY, metavar="YYYY-MM-DD", help="The last day. By default, the newest document's.")
@click.option("--since-last", is_flag=True, help="Only what has arrived since the previous briefing.")
@click.option("--all", "whole", is_flag=True, help="The whole project, whatever the dates.")
@click.option("--topic", "topics", multiple=True, help="Only this topic. Repeat it for several, in their order.")
@click.option("--stories", default=3, type=click.IntRange(0), show_default=True, help="Stories a topic.")
@click.option("--notes", is_flag=True, help="Include your private notes on documents.")
@click.option("--title", help="The briefing's title.")
@click.option("--language", type=click.Choice(["en", "zh_CN"]), default="en", help="The language of its readers.")
def report_command(
    project_path: Path,
    output: Path,
    first: datetime | None,
    last: datetime | None,
    topics: tuple[str, ...],
    stories: int,
    title: str | None,
    language: str,
    **choices: bool,
) -> None:
    """Write a briefing: the five things to know, then each topic's stories."""
    from tdt_app.language import current_language, set_language

    click.get_current_context().call_on_close(partial(set_language, current_language()))
    set_language(language)
    with opened(project_path, readonly=True) as project:
        names = [topic_called(project, topic) for topic in topics]
        briefing = project.reports.draft(first, last, names or None, stories, **choices)
        briefing.title = title or briefing.title
        project.reports.write(briefing, output)
    items = sum(item.chosen for section in briefing.sections for item in section.items)
    say(f"Wrote {output}: {counted(items, 'item')} from {briefing.first_day} to {briefing.last_day}.")
    _note_written(project_path, briefing)


def _note_written(path: Path, briefing: Briefing) -> None:
    """A briefing can be written while a window has the project open, but only the project's one writer can note it."""
    from tdt_app.project import Project

    if briefing.last_row is not None:
        try:
            project = Project.open(path, live=True)
            try:
                project.reports.note_written(briefing)
            finally:
                project.close(settle=False)
        except StorageError as error:
            say(f"The next --since-last will repeat these items, because this one could not be noted. {error}")


@click.command("copy")
@project_argument
@click.argument("folder", type=NonEmptyPath(file_okay=False, path_type=Path))
@topic_option
@search_option
def copy_command(project_path: Path, folder: Path, topic: str | None, text: str) -> None:
    """Copy the routed documents' files into a folder for each topic."""
    from tdt_app.project import Query

    with opened(project_path, readonly=True) as project, progress_bar("Copying") as progress:
        topic = topic and topic_called(project, topic)
        query = Query(text, topic=topic, state="all" if text else "routed", descending=False)
        copied = project.reports.copy_originals(folder, query, progress=progress)
    files, texts = counted(copied.files, "file"), counted(copied.texts, "other document")
    say(f"Copied {files} to {copied.folder}, and wrote {texts} as text.")
