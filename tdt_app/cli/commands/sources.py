"""`tdt sources`: list and change the watched folders and feeds."""

from __future__ import annotations

from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tdt_app.cli.opening import opened
from tdt_app.cli.options import (
    FILE,
    address_option,
    chosen_feeds,
    json_option,
    project_argument,
)
from tdt_app.cli.printing import counted, print_json, print_table, say

if TYPE_CHECKING:
    from tdt_app.project import Project


@click.command("sources")
@project_argument
@click.option("--problems", is_flag=True, help="List what could not be read, instead of the sources.")
@click.option("--retry", is_flag=True, help="Try again all that could not be read.")
@click.option("--pause", type=int, multiple=True, metavar="ID", help="Stop visiting a source for now.")
@click.option("--resume", type=int, multiple=True, metavar="ID", help="Visit a paused source again.")
@click.option("--remove", type=int, multiple=True, metavar="ID", help="Forget a source, and keep its documents.")
@click.option("--move", type=(int, str), multiple=True, metavar="ID PLACE", help="Point a source at a new place.")
@click.option("--import-opml", type=FILE, help="Add the feeds of this list.")
@click.option("--export-opml", type=FILE, help="Write the feeds to this list.")
@address_option
@json_option
def sources_command(
    project_path: Path,
    problems: bool,
    export_opml: Path | None,
    addresses: tuple[str, ...],
    as_json: bool,
    **changes: Any,
) -> None:
    """List the sources with their health, or change them."""
    with opened(project_path, readonly=not any(changes.values()), create=bool(changes["import_opml"])) as project:
        _change(project, **changes)
        if export_opml:
            written = project.sources.export_opml(export_opml, chosen_feeds(project, addresses) or None)
            say(f"Wrote {counted(written, 'feed')}.")
            if not addresses and (private := sum(source.has_credentials for source in project.sources)):
                say(f"Left out, as their addresses may hold a key: {private:,}. Choose with --address ID, or all.")
        if problems:
            rows = [asdict(problem) for problem in project.sources.problems.latest()]
            shown = ["path", "cause", "message"]
        else:
            rows = [asdict(source) | {"health": source.health} for source in project.sources]
            shown = ["id", "name", "group", "location", "health", "last_new", "problems", "error"]
    if as_json:
        print_json(rows)
    else:
        print_table(shown, ([_cell(row[name]) for name in shown] for row in rows))


def _cell(value: object) -> object:
    return f"{value:%Y-%m-%d %H:%M} UTC" if isinstance(value, datetime) else value


def _change(
    project: Project,
    retry: bool,
    pause: tuple[int, ...],
    resume: tuple[int, ...],
    remove: tuple[int, ...],
    move: tuple[tuple[int, str], ...],
    import_opml: Path | None,
) -> None:
    if import_opml:
        added, unusable = project.sources.import_opml(import_opml)
        say(f"Added {counted(added, 'feed')}." + f" Without a usable address: {unusable:,}." * bool(unusable))
    for source, place in move:
        project.sources.relocate(source, place)
    for source in (*pause, *resume):
        project.sources.update(source, paused=source in pause)
    for source in remove:
        project.sources.remove(source)
    if retry:
        project.sources.problems.retry()
        say("Imported files were read again. Watched sources will be, by `tdt watch` or the window.")
