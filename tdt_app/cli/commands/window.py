"""Commands that open the window."""

import os
import sys
from pathlib import Path

import click

from tdt_app.cli.options import (
    FILE,
)
from tdt_app.errors import TdtError


@click.command("open")
@click.argument("project", required=False, type=FILE)
def open_command(project: Path | None) -> None:
    """Open the window, on PROJECT if given."""
    _run(project, demo=False)


@click.command("demo")
def demo_command() -> None:
    """Open the window on a fictional sample that streams in."""
    _run(None, demo=True)


def _run(project: Path | None, demo: bool) -> None:
    # With no display Qt would abort the process.
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise TdtError("There is no display to open a window on. `tdt --help` lists what works without one.")
    try:
        from tdt_app.ui.app import run
    except ImportError as error:
        raise TdtError(f"The window needs a system library that is missing: {error}") from error
    sys.exit(run(project, demo))
