"""The table of commands, and how any of them ends."""

import atexit
import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from tdt_app.cli.printing import say
from tdt_app.errors import TdtError

# A command's name, and its module in `commands`. The module's function has the name, with `_command` added.
COMMANDS = {
    "open": "window",
    "demo": "window",
    "add": "files",
    "learn": "files",
    "filter": "files",
    "watch": "watch",
    "sources": "sources",
    "export": "files",
    "evaluate": "evaluate",
    "status": "status",
    "search": "documents",
    "show": "document",
    "label": "documents",
    "mark": "document",
    "delete": "document",
    "explain": "explaining",
    "doubts": "explaining",
    "try": "explaining",
    "stories": "stories",
    "names": "names",
    "quality": "status",
    "report": "report",
    "copy": "report",
    "record": "record",
    "topic": "topic",
    "method": "method",
    "semantic": "method",
    "author": "team",
    "share": "team",
    "merge": "team",
    "disagreements": "team",
    "agreement": "team",
    "check": "upkeep",
    "backup": "upkeep",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        return getattr(import_module(f"tdt_app.cli.commands.{COMMANDS[name]}"), f"{name}_command")

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # `tdt` and `tdt desk.tdt` open the window. A mistyped command must not become a new project.
        if not args or (len(args) == 1 and not args[0].startswith("-") and any(mark in args[0] for mark in "./\\")):
            args = ["open", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TdtError as error:
            say(f"Error: {error}")
            ctx.exit(1)
        except BrokenPipeError:
            raise  # `| head` has seen enough, and click ends quietly
        except OSError as error:
            say(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}")
            ctx.exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tdt-app", prog_name="tdt")
def tdt() -> None:
    """Topic detection and tracking, in English and Chinese, on your own machine.

    `tdt` alone opens the window, and `tdt PROJECT.tdt` opens it on that project.
    """


def main() -> None:
    # Libraries make objects by the hundred thousand as they load. Searching those for garbage, then and again at exit,
    # would take a third of a short command's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console that lacks Chinese must not stop a command
    tdt(prog_name="tdt", windows_expand_args=False)  # click would also expand a search for ship*
