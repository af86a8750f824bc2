"""What one feature adds to a version of the format."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """Every new table is named as `primary`, which `tdt check` keeps, or among the `caches`, which it makes again.

    `convert` rewrites an older project's data after its version's SQL has run. It must neither commit nor call
    `executescript`, which commits. A new project runs it too, on empty tables.
    """

    sql: str = ""
    convert: Callable[[sqlite3.Connection], None] | None = None
    primary: tuple[str, ...] = ()
    caches: tuple[str, ...] = ()
