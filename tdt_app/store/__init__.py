"""The project file: one SQLite database. All SQL is here, a module for each group of tables."""

from tdt_app.store.database import Database

__all__ = ["Database"]
