"""The options that say which column of a table holds what."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from tdt_app.project import Columns

_ROLES = ("text", "title", "date", "id", "label")


def column_options(command: Callable) -> Callable:
    orders = click.Choice(["dmy", "mdy", "ymd"], case_sensitive=False)
    command = click.option("--date-order", type=orders, help="How to read a date such as 01/02/03.")(command)
    for role in reversed(_ROLES):
        command = click.option(f"--{role}-column", role, metavar="NAME", help=f"The column that holds the {role}.")(
            command
        )
    return command


def columns_from(options: dict[str, Any]) -> Columns:
    from tdt_app.project import Columns

    return Columns(**options)
