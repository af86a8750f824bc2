"""Commands that look after the project file."""

import sys
from pathlib import Path

import click

from tdt_app.cli.opening import opened
from tdt_app.cli.options import (
    FILE,
    address_option,
    chosen_feeds,
    project_argument,
)
from tdt_app.cli.printing import progress_bar, say


@click.command("check")
@project_argument
@click.option("--verify-only", is_flag=True, help="Rebuild nothing. This also works while the project is open.")
def check_command(project_path: Path, verify_only: bool) -> None:
    """Verify a project, and rebuild its caches."""
    with opened(project_path, readonly=verify_only) as project:
        with progress_bar("Checking") as progress:
            faults = project.upkeep.check(progress=progress)
        if faults:
            say("\n".join(faults))
            sys.exit(1)
    say("The project is sound." if verify_only else "The project is sound, and its caches are rebuilt.")


@click.command("backup")
@project_argument
@click.argument("copy", type=FILE)
@click.option(
    "--hand-over", is_flag=True, help="For a colleague: without feeds' addresses, and with the sources paused."
)
@click.option("--examples-only", is_flag=True, help="For a colleague: only the topics and their examples.")
@address_option
@click.option("--overwrite", is_flag=True, help="Replace COPY if it exists.")
def backup_command(
    project_path: Path, copy: Path, hand_over: bool, examples_only: bool, addresses: tuple[str, ...], overwrite: bool
) -> None:
    """Write a consistent copy of a project, even an open one."""
    if copy.exists() and not overwrite:
        raise click.ClickException(f"{copy} exists. Choose another name, or add --overwrite.")
    with opened(project_path, readonly=True) as project, progress_bar("Copying") as progress:
        if hand_over or examples_only:
            project.upkeep.hand_over(copy, examples_only, addresses=chosen_feeds(project, addresses), progress=progress)
        else:
            project.upkeep.backup(copy)
    say(f"Wrote {copy}.")
