"""The arguments and options that several commands take."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Collection
from glob import glob
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from tdt_app.project import Columns, Project


class NonEmptyPath(click.Path):
    """A path that is not empty. To Python that is the current folder; from a shell, it is an unset variable."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(value, param, ctx) if value else self.fail("a path is empty", param, ctx)


def _expanded(_context: click.Context, _argument: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """Windows' shells leave wildcards to the program."""

    def matches(path: Path) -> list[str]:
        return [] if os.path.lexists(path) else sorted(glob(os.path.expanduser(path), recursive=True))  # noqa: PTH111, PTH207

    return tuple(Path(match) for path in paths for match in matches(path) or [str(path)])


FILE = click.Path(dir_okay=False, path_type=Path)
DAY = click.DateTime(["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%Y年%m月%d日"])

project_argument = click.argument("project_path", metavar="PROJECT", type=FILE)
paths_argument = click.argument(
    "paths",
    metavar="PATH...",
    nargs=-1,
    required=True,
    type=NonEmptyPath(readable=False, path_type=Path),
    callback=_expanded,
)
json_option = click.option(
    "--json",
    "as_json",
    is_flag=True,
    callback=lambda _context, _option, given: given or _is_piped(),
    help="Print JSON, as when the output is piped.",
)
topic_option = click.option("--topic", help="Only the documents routed to this topic.")
search_option = click.option("--search", "text", default="", help="Only the documents that this search finds.")
address_option = click.option(
    "--address", "addresses", multiple=True, metavar="ID", help="Pass on this feed's address; or `all` of them."
)


def chosen_feeds(project: Project, addresses: Collection[str]) -> list[int]:
    feeds = [source.id for source in project.sources if source.kind == "feed"]
    if unknown := set(addresses) - {"all", *map(str, feeds)}:
        raise click.BadParameter(f"no feed has the id {min(unknown)}; see `tdt sources`", param_hint="--address")
    return [feed for feed in feeds if "all" in addresses or str(feed) in addresses]


def _is_piped() -> bool:
    return not sys.stdout.isatty()


def output_option(extensions: Collection[str], *, required: bool = False, otherwise: str = "") -> Callable:
    listed = ", ".join(extensions)

    def check(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
        if path is not None and path.suffix.lower() not in extensions:
            raise click.BadParameter(f"the name must end in one of: {listed}")
        return path

    about = f"The file to write ({listed}). {otherwise}"
    return click.option("-o", "--output", type=FILE, required=required, callback=check, help=about)


def column_options(command: Callable) -> Callable:
    """They reach the command under the names of the fields of `Columns`."""
    orders = click.Choice(["dmy", "mdy", "ymd"], case_sensitive=False)
    about = "The encoding of text that is not in Unicode, such as gbk, big5 or cp1250."
    command = click.option("--encoding", metavar="NAME", help=about)(command)
    command = click.option("--date-order", type=orders, help="How to read a date such as 01/02/03.")(command)
    for role in reversed(("text", "title", "date", "id", "label")):
        option = click.option(f"--{role}-column", role, metavar="NAME", help=f"The column that holds the {role}.")
        command = option(command)
    return command


def columns_from(options: dict[str, Any]) -> Columns:
    from tdt_app.project import Columns

    return Columns(**options)
