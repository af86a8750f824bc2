"""What commands share: the project argument, messages, progress, and output for people or for programs."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tdt_app.errors import NotFoundError
from tdt_app.progress import Progress, silent

if TYPE_CHECKING:
    from tdt_app.project import Project

project_argument = click.argument("project_path", metavar="PROJECT", type=click.Path(dir_okay=False, path_type=Path))
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, as when the output is piped.")
DAY = click.DateTime(["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%Y年%m月%d日"])
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Place(click.Path):
    """A path that is not empty. To Python that is the current folder; from a shell, it is an unset variable."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(value, param, ctx) if value else self.fail("a path is empty", param, ctx)


@contextmanager
def opened(path: Path, readonly: bool = False, create: bool = False) -> Iterator[Project]:
    """Only a command that brings documents may `create` the project."""
    from tdt_app.project import Project, on_first_compilation

    on_first_compilation(lambda: say("Preparing TDT for this computer. This happens only once."))
    with Project.open(path, readonly=readonly or not (create or path.exists())) as project:
        yield project


def topic_called(project: Project, typed: str) -> str:
    """The name of the topic that was meant, whatever the letter case; or else the name as typed."""
    alike = (topic.name for topic in project.topics if topic.name.casefold() == typed.strip().casefold())
    return typed if typed in project.topics else next(alike, typed)


def document_called(project: Project, typed: str) -> str:
    """An id as typed, where a file's path may be relative."""
    try:
        project.library.rows_of([typed])
    except NotFoundError:
        file = re.split("[#!]", typed)[0] if not Path(typed).exists() else typed
        return f"{Path(file).resolve()}{typed[len(file) :]}" if file and Path(file).is_file() else typed
    return typed


def plain(text: object) -> str:
    """A document's text must not be able to steer the terminal."""
    return _CONTROL.sub("\ufffd", str(text))


def say(message: object) -> None:
    print(plain(message), file=sys.stderr, flush=True)


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """Progress on standard error, where that is a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn(description),
        bars.BarColumn(),
        bars.TextColumn("{task.completed:,}"),
        bars.TimeElapsedColumn(),
    )
    with bars.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def wants_json(as_json: bool) -> bool:
    return as_json or not sys.stdout.isatty()


def print_json(records: Iterable[Mapping[str, Any]]) -> None:
    import orjson

    option = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    sys.stdout.buffer.writelines(orjson.dumps(record, default=str, option=option) for record in records)
    sys.stdout.buffer.flush()


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*header, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(plain("" if cell is None else cell)) for cell in row))
    Console().print(table)
