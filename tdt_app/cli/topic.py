"""Commands that shape how a project routes."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from tdt_app.cli.common import opened, project_argument, say, topic_called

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


@click.command("method")
@project_argument
@click.option(
    "--filter", "filter_", metavar="F", help="auto, svm, knn, naive-bayes, cosine... See `tdt evaluate --help`."
)
@click.option("--reducer", metavar="R", help="none, pca, rlda...")
def method_command(project_path: Path, filter_: str | None, reducer: str | None) -> None:
    """Show or choose a project's filter and reduction."""
    with opened(project_path, readonly=not (filter_ or reducer)) as project:
        if filter_ or reducer:
            project.routing.choose(filter_, reducer)
            project.routing.reroute()
        click.echo("reducer {}, filter {}".format(*project.routing.method))
