"""Commands that give results to people: a briefing, folders of originals, and the filter's quality."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tdt_app.cli.common import (
    DAY,
    Place,
    json_option,
    opened,
    print_json,
    print_table,
    progress_bar,
    project_argument,
    say,
    topic_called,
    wants_json,
)

if TYPE_CHECKING:
    from tdt_app.project.quality import Figure, Standing


def _briefing_name(ctx: click.Context, parameter: click.Parameter, path: Path) -> Path:
    if path.suffix.lower() not in (".html", ".htm", ".pdf", ".docx"):
        raise click.BadParameter("the name must end in .html, .pdf or .docx")
    return path


@click.command("report")
@project_argument
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_briefing_name,
    help="A .html, .pdf or .docx file to write.",
)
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
    say(f"Wrote {output}: {items:,} items from {briefing.first_day} to {briefing.last_day}.")


@click.command("copy")
@project_argument
@click.argument("folder", type=Place(file_okay=False, path_type=Path))
@click.option("--topic", help="Only the documents routed to this topic.")
@click.option("--search", "text", default="", help="Only the documents that this search finds.")
def copy_command(project_path: Path, folder: Path, topic: str | None, text: str) -> None:
    """Copy the routed documents' files into a folder for each topic."""
    from tdt_app.project import Query

    with opened(project_path, readonly=True) as project, progress_bar("Copying") as progress:
        topic = topic and topic_called(project, topic)
        query = Query(text, topic=topic, state="all" if text else "routed", descending=False)
        copied = project.reports.copy_originals(folder, query, progress)
    say(f"Copied {copied.files:,} files to {copied.folder}, and wrote {copied.texts:,} other documents as text.")


@click.command("quality")
@project_argument
@json_option
def quality_command(project_path: Path, as_json: bool) -> None:
    """Show precision, recall and F1, overall and for each topic."""
    with opened(project_path, readonly=True) as project:
        report = project.quality.report()
    standings = [(None, report.standing), *report.topics.items()]
    if wants_json(as_json):
        print_json({"topic": topic, **_record(standing)} for topic, standing in standings)
        return
    print_table(
        ["Topic", "Precision", "Recall", "F1", "Basis"],
        [
            [
                topic or "(all)",
                *(_cell(f, s) for f in s.figures),
                f"{s.audits} audits" if s.is_audited else f"{s.checked} checked",
            ]
            for topic, s in standings
        ],
    )


def _record(standing: Standing) -> dict[str, object]:
    record: dict[str, object] = {"audited": standing.is_audited, "checked": standing.checked, "audits": standing.audits}
    for name, figure in zip(("precision", "recall", "f1"), standing.figures, strict=True):
        record |= {name: figure.value, f"{name}_interval": figure[1:] if standing.is_audited else None}
    return record


def _cell(figure: Figure, standing: Standing) -> str:
    if figure.value != figure.value:
        return "-"
    return f"{figure.value:.0%} ({figure.low:.0%}-{figure.high:.0%})" if standing.is_audited else f"{figure.value:.0%}"
