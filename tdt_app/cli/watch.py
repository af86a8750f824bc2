"""Commands for watched folders and feeds."""

from __future__ import annotations

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, astuple
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tdt_app.cli.columns import column_options, columns_from
from tdt_app.cli.common import Place, json_option, opened, print_json, print_table, project_argument, say, wants_json
from tdt_app.errors import InputError

if TYPE_CHECKING:
    from tdt_app.project import Project
    from tdt_app.project.sources.types import Update

_SIGNAL_PAUSE = 0.2  # Windows delivers a signal only between waits.


@click.command("watch")
@project_argument
@click.argument("places", metavar="[FOLDER_OR_URL]...", nargs=-1, type=Place(readable=False))
@click.option("--once", is_flag=True, help="Visit each source one time, and stop.")
@click.option("--group", help="The group of the sources named here.")
@click.option("--interval", type=click.FloatRange(min=1), metavar="SECONDS", help="How often to visit them.")
@click.option("--full-text/--no-full-text", default=None, help="Fetch the article that each feed item links to.")
@click.option("--segment/--no-segment", default=None, help="Cut each document, a bulletin, into its items.")
@column_options
def watch_command(project_path: Path, places: tuple[str, ...], once: bool, **options: Any) -> None:
    """Add folders and feeds, and monitor all sources with no window.

    The decision on each new document goes to standard output as a line of JSON. Ctrl+C stops.
    """
    settings = {name: options.pop(name) for name in ("group", "interval", "full_text", "segment")}
    columns = columns_from(options)
    printer = _Printer()
    with _noting_signals() as signals, opened(project_path, create=bool(places)) as project:
        for place in places:
            project.sources.add(
                place,
                paused=False,
                columns=columns if any(v is not None for v in astuple(columns)) else None,
                **settings,
            )
        watched = sum(not source.paused for source in project.sources)
        if not watched:
            raise InputError("There is no source to watch. Name a folder or a feed, or resume one with `tdt sources`.")
        project.sources.start(printer.show, once=once)
        if not once:
            say(f"Watching {watched:,} sources. Press Ctrl+C to stop.")
        while not (signals or printer.is_cut_off or project.sources.wait(_SIGNAL_PAUSE)):
            pass
        project.sources.stop()
    say(f"Added {printer.added:,} documents." + f" Could not be read: {printer.problems:,}." * bool(printer.problems))
    sys.exit(1 if once and printer.problems else 0)


@click.command("sources")
@project_argument
@click.option("--problems", is_flag=True, help="List what could not be read, instead of the sources.")
@click.option("--retry", is_flag=True, help="Try again all that could not be read.")
@click.option("--pause", type=int, multiple=True, metavar="ID", help="Stop visiting a source for now.")
@click.option("--resume", type=int, multiple=True, metavar="ID", help="Visit a paused source again.")
@click.option("--remove", type=int, multiple=True, metavar="ID", help="Forget a source, and keep its documents.")
@click.option("--move", type=(int, str), multiple=True, metavar="ID PLACE", help="Point a source at a new place.")
@click.option("--import-opml", type=click.Path(dir_okay=False, path_type=Path), help="Add the feeds of this list.")
@click.option("--export-opml", type=click.Path(dir_okay=False, path_type=Path), help="Write the feeds to this list.")
@json_option
def sources_command(
    project_path: Path, problems: bool, export_opml: Path | None, as_json: bool, **changes: Any
) -> None:
    """List the sources with their health, or change them."""
    with opened(project_path, readonly=not any(changes.values()), create=bool(changes["import_opml"])) as project:
        _change(project, **changes)
        if export_opml:
            say(f"Wrote {project.sources.export_opml(export_opml):,} feeds.")
        if problems:
            rows = [asdict(problem) for problem in project.sources.problems.latest()]
            shown = ["path", "cause", "message"]
        else:
            rows = [asdict(source) | {"health": source.health} for source in project.sources]
            shown = ["id", "name", "group", "location", "health", "last_new", "problems", "error"]
    if wants_json(as_json):
        print_json(rows)
    else:
        print_table(
            shown,
            (
                [f"{row[name]:%Y-%m-%d %H:%M} UTC" if name == "last_new" and row[name] else row[name] for name in shown]
                for row in rows
            ),
        )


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
        say(f"Added {added:,} feeds." + f" Without a usable address: {unusable:,}." * bool(unusable))
    for source, place in move:
        project.sources.relocate(source, place)
    for source in (*pause, *resume):
        project.sources.update(source, paused=source in pause)
    for source in remove:
        project.sources.remove(source)
    if retry:
        project.sources.problems.retry()
        say("Imported files were read again. Watched sources will be, by `tdt watch` or the window.")


class _Printer:
    def __init__(self) -> None:
        self.added = self.problems = 0
        self.is_cut_off = False

    def show(self, update: Update) -> None:
        self.added += len(update.decisions)
        self.problems += len(update.problems)
        try:
            for problem in update.problems:
                say(problem)
            names = ("id", "topics", "status", "story", "is_new", "novelty")
            print_json(
                {name: getattr(decision, name) for name in names}
                | {"probabilities": dict(decision.probabilities), "backlog": update.backlog}
                for decision in update.decisions
            )
        except OSError:
            self.is_cut_off = True  # Whatever was reading the output has gone.


@contextmanager
def _noting_signals() -> Iterator[list[int]]:
    """The first signal is noted, to stop between transactions. A second has its usual effect."""
    received: list[int] = []

    def note(number: int, _frame: object) -> None:
        received.append(number)
        signal.signal(number, previous[signal.Signals(number)])

    previous = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    for number in previous:
        signal.signal(number, note)
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
