"""Commands that give results to people: a briefing, and folders of originals."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tdt_app.choices import BRIEFING_FORMATS
from tdt_app.cli.opening import opened, topic_called
from tdt_app.cli.options import (
    DAY,
    Place,
    output_option,
    project_argument,
    search_option,
    topic_option,
)
from tdt_app.cli.printing import counted, progress_bar, say

if TYPE_CHECKING:
    pass


@click.command("report")
@project_argument
@output_option(BRIEFING_FORMATS, required=True)
@click.option(
    "--from", "first", type=DAY, metavar="YYYY-MM-DD", help="The first day. By default, a week before the end."
)
@click.option("--to", "last", type=DAY, metavar="YYYY-MM-DD", help="The last day. By default, the newest document's.")
@click.option("--topic", "topics", multiple=True, help="Only this topic. Repeat it for several, in their order.")
@click.option("--stories", default=5, type=click.IntRange(0), show_default=True, help="Top, and new, stories a topic.")
@click.option("--title", help="The briefing's title.")
@click.option("--language", type=click.Choice(["en", "zh_CN"]), default="en", help="The language of its headings.")
def report_command(
    project_path: Path,
    output: Path,
    first: datetime | None,
    last: datetime | None,
    topics: tuple[str, ...],
    stories: int,
    title: str | None,
    language: str,
) -> None:
    """Write a briefing: each topic's top and new stories in a period."""
    from tdt_app.language import set_language

    set_language(language)
    with opened(project_path, readonly=True) as project:
        names = [topic_called(project, topic) for topic in topics]
        briefing = project.reports.draft(
            first.date() if first else None, last.date() if last else None, names or None, stories
        )
        briefing.title = title or briefing.title
        project.reports.write(briefing, output)
    items = sum(item.chosen for section in briefing.sections for item in section.items)
    say(f"Wrote {output}: {counted(items, 'item')} from {briefing.first_day} to {briefing.last_day}.")


@click.command("copy")
@project_argument
@click.argument("folder", type=Place(file_okay=False, path_type=Path))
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
