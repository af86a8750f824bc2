"""`tdt watch`: monitoring with no window."""

from __future__ import annotations

import signal
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tdt_app.cli.opening import opened
from tdt_app.cli.options import (
    NonEmptyPath,
    column_options,
    columns_from,
    project_argument,
)
from tdt_app.cli.printing import counted, print_json, say, summarise
from tdt_app.errors import InputError, TdtError

if TYPE_CHECKING:
    from tdt_app.document import Decision
    from tdt_app.project import Project
    from tdt_app.project.sources import Update

_SIGNAL_PAUSE = 0.2  # Windows delivers a signal only between waits.
_CHORES_PAUSE = 120.0


@click.command("watch")
@project_argument
@click.argument("places", metavar="[FOLDER_OR_URL]...", nargs=-1, type=NonEmptyPath(readable=False))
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
    if any(choice is not None for choice in options.values()):
        settings["columns"] = columns_from(options)
    printer = _Printer()
    with _noting_signals() as signals, opened(project_path, create=bool(places)) as project:
        for place in places:
            project.sources.add(place, paused=False, **settings)
        watched = sum(not source.paused for source in project.sources)
        if not watched:
            raise InputError("There is no source to watch. Name a folder or a feed, or resume one with `tdt sources`.")
        project.sources.start(printer.show, once=once)
        if not once:
            say(f"Watching {counted(watched, 'source')}. Press Ctrl+C to stop.")
        chores_at = time.monotonic() + _CHORES_PAUSE
        while not (signals or printer.is_cut_off or project.sources.wait(_SIGNAL_PAUSE)):
            if time.monotonic() > chores_at:
                _do_chores(project, printer)
                chores_at = time.monotonic() + _CHORES_PAUSE
        project.sources.stop()
        if not signals:
            _do_chores(project, printer)
    summarise(f"Added {counted(printer.added, 'document')}.", printer.problems)
    sys.exit(1 if once and printer.problems else 0)


def _do_chores(project: Project, printer: _Printer) -> None:
    """What the window does in the background: keep alerts for Today, and write the daily briefing."""
    if arrivals := [printer.arrivals.popleft() for _ in range(len(printer.arrivals))]:
        project.today.alerts.check(arrivals)
    try:
        if path := project.reports.write_if_due():
            say(f"Wrote {path}.")
    except TdtError as error:
        say(f"This morning's briefing was not written. {error}")


class _Printer:
    def __init__(self) -> None:
        self.added = self.problems = 0
        self.is_cut_off = False
        self.arrivals: deque[Decision] = deque()  # since the last chores, less any backlog

    def show(self, update: Update) -> None:
        self.added += len(update.decisions)
        self.arrivals.extend(() if update.backlog else update.decisions)
        self.problems += sum(problem.cause != "scan" for problem in update.problems)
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
