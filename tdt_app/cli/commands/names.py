"""`tdt names`: who and what the documents are about."""

from pathlib import Path

import click

from tdt_app.cli.opening import opened, topic_called
from tdt_app.cli.options import json_option, project_argument, search_option, topic_option
from tdt_app.cli.printing import print_json, print_table, say

_FIELDS = ("name", "kind", "spellings", "documents", "recent")


@click.command("names")
@project_argument
@topic_option
@search_option
@click.option("--story", type=int, help="Only this story's documents.")
@click.option("--kind", type=click.Choice(["person", "organisation", "place"]), help="Only names of this kind.")
@click.option("--rising", is_flag=True, help="Only those that are far commoner in the latest day than before.")
@click.option("--limit", type=click.IntRange(0), help="At most this many. By default 50 on a terminal, else all.")
@click.option("--join", multiple=True, metavar="SPELLING", help="First make these one name. Give it twice or more.")
@click.option("--part", multiple=True, metavar="SPELLING", help="First make these a name of their own.")
@json_option
def names_command(
    project_path: Path,
    topic: str | None,
    text: str,
    story: int | None,
    kind: str | None,
    rising: bool,
    limit: int | None,
    join: tuple[str, ...],
    part: tuple[str, ...],
    as_json: bool,
) -> None:
    """List people, organisations and places, most mentioned first."""
    from tdt_app.project import Query
    from tdt_app.project.names import MOST_DOCUMENTS

    with opened(project_path, readonly=not (join or part)) as project:
        if part:
            project.names.part(part)
        if join:
            project.names.join(join)
        story = None if story is None else project.stories.resolve(story)
        query = Query(text, topic=topic and topic_called(project, topic), story=story)
        names = project.names.ranked(query, kind=kind, rising=rising)[: 50 if limit is None and not as_json else limit]
        matching = project.library.count(query)
    if as_json:
        print_json({field: getattr(name, field) for field in _FIELDS} | {"rising": name.rise > 0} for name in names)
    else:
        cells = ([n.name, n.kind, n.documents, "↑" * (n.rise > 0), ", ".join(n.spellings[:6])] for n in names)
        print_table(["Name", "Kind", "Documents", "", "Spellings"], cells)
    if matching > MOST_DOCUMENTS:
        say(f"These are the names in the latest {MOST_DOCUMENTS:,} of {matching:,} documents.")
