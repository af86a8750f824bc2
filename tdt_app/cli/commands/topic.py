"""`tdt topic`: create a topic, or change it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from tdt_app.cli.opening import opened, topic_called
from tdt_app.cli.options import (
    project_argument,
)
from tdt_app.cli.printing import say

_RULE = "A word, a phrase or source:NAME. Repeat it for several; '' clears them."


@click.command("topic")
@project_argument
@click.argument("name")
@click.option("--keywords", help="A few words that the topic starts from.")
@click.option("--always", multiple=True, metavar="RULE", help=f"Always route what matches. {_RULE}")
@click.option("--require", multiple=True, metavar="RULE", help="Route only what matches.")
@click.option("--never", multiple=True, metavar="RULE", help="Never route what matches.")
@click.option("--lean", type=click.FloatRange(-1, 1), help="From -1, for recall, to 1, for precision.")
@click.option("--pause/--resume", "paused", default=None, help="A paused topic catches nothing new.")
@click.option("--mute/--unmute", "muted", default=None, help="A muted topic keeps its catch out of the way.")
@click.option("--rename", metavar="NAME", help="Give it another name.")
@click.option("--merge-into", metavar="TOPIC", help="Fold it into another topic.")
@click.option("--delete", is_flag=True, help="Delete it. `tdt label PROJECT --undo` brings it back.")
def topic_command(project_path: Path, name: str, merge_into: str | None, delete: bool, **changes: Any) -> None:
    """Create a topic, or change it."""
    rules = {kind: entries for kind in ("always", "require", "never") if (entries := changes.pop(kind))}
    with opened(project_path, create=not (delete or merge_into or changes["rename"])) as project:
        topics, name = project.topics, topic_called(project, name)
        if delete:
            topics.delete(name)
        elif merge_into is not None:
            topics.merge(name, topic_called(project, merge_into))
        else:
            if name not in topics and not changes["rename"]:
                name = topics.create(name, changes.pop("keywords") or "").name
                say(f"Created the topic “{name}”.")
            topics.update(name, rules=replace(topics[name].rules, **rules), **changes)
        say(f"Saved. Documents that moved: {len(project.routing.reroute()):,}.")
