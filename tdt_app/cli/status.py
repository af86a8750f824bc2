"""`tdt status`: what a project holds."""

from pathlib import Path

import click

from tdt_app.cli.common import json_option, opened, plain, print_json, print_table, project_argument, wants_json


@click.command("status")
@project_argument
@json_option
def status_command(project_path: Path, as_json: bool) -> None:
    """Show a project's documents and topics."""
    with opened(project_path, readonly=True) as project:
        counts, (reducer, filter_) = project.library.counts(), project.routing.method
        documents, summaries = len(project.library), project.topics.summaries()
    statuses = {status: counts[status][0] for status in ("routed", "unsure", "new", "none", "muted")}
    topics = [
        {
            "name": s.topic.name,
            "examples": s.examples,
            "counterexamples": s.counterexamples,
            "routed": s.routed,
            "unsure": s.unsure,
            "state": "paused"
            if s.topic.paused
            else "untaught"
            if not s.trained
            else "provisional"
            if s.provisional
            else "ready",
        }
        for s in summaries
    ]
    if wants_json(as_json):
        print_json(
            [{"documents": documents, "statuses": statuses, "reducer": reducer, "filter": filter_, "topics": topics}]
        )
        return
    click.echo(plain(f"{project_path}: {documents:,} documents; filter {filter_}, reduction {reducer}"))
    click.echo(", ".join(f"{count:,} {status}" for status, count in statuses.items()) + "\n")
    if topics:
        print_table(
            ["Topic", "Examples", "Counterexamples", "Routed", "Unsure", "State"], (list(t.values()) for t in topics)
        )
