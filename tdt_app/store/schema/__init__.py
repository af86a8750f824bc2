"""The tables, as numbered migrations. docs/project-file.md explains them; a released migration never changes."""

import sqlite3
from collections.abc import Iterator

from tdt_app.store.schema import version_1, version_2

APPLICATION_ID = 0x54445421  # "TDT!"
MIGRATIONS = [[version_1.STEP], version_2.STEPS]
PRIMARY = tuple(table for steps in MIGRATIONS for step in steps for table in step.primary)
CACHES = tuple(table for steps in MIGRATIONS for step in steps for table in step.caches)


def upgrade(connection: sqlite3.Connection, version: int) -> None:
    """From this version to the latest, in one transaction."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        for steps in MIGRATIONS[version:]:
            for step in steps:
                for statement in _statements(step.sql):
                    connection.execute(statement)
            for step in steps:
                if step.convert:
                    step.convert(connection)
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _statements(script: str) -> Iterator[str]:
    """One by one, because `executescript` would end the transaction."""
    statement = ""
    for piece in script.split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):  # not at a semicolon inside a trigger, string or comment
            yield statement
            statement = ""
    yield statement
