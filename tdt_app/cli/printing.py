"""Messages and progress on standard error; results, for people or for programs, on standard output."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from tdt_app.progress import Progress, silent

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: object) -> str:
    """A document's text must not be able to steer the terminal."""
    return _CONTROL.sub("\ufffd", str(text))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def say(message: object) -> None:
    print(plain(message), file=sys.stderr, flush=True)


def summarise(summary: str, problems: int) -> None:
    sys.stdout.flush()
    say(f"{summary} Problems: {problems:,}." if problems else summary)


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
    with bars.Progress(
        *columns, console=Console(stderr=True, soft_wrap=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def print_json(records: Iterable[Mapping[str, Any]]) -> None:
    import orjson

    option = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    sys.stdout.buffer.writelines(orjson.dumps(record, default=str, option=option) for record in records)
    sys.stdout.buffer.flush()


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    # Folded, not cut short: an id must be there whole, to be typed into the next command.
    table = Table(*(Column(name, overflow="fold") for name in header), box=None, pad_edge=False)
    for row in rows:
        table.add_row(*(Text(plain("" if cell is None else cell)) for cell in row))
    Console().print(table)
