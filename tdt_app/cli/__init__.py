"""The `tdt` command. Its modules import the project inside their commands, so that `--help` is instant."""

from tdt_app.cli.group import main, tdt

__all__ = ["main", "tdt"]
