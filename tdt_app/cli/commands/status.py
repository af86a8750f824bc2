"""Commands that show what a project holds, and how well it routes."""

from __future__ import annotations

import math
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tdt_app.cli.opening import opened
from tdt_app.cli.options import (
    json_option,
    project_argument,
)
from tdt_app.cli.printing import counted, plain, print_json, print_table

if TYPE_CHECKING:
    from tdt_app.project import TopicSummary
    from tdt_app.project.quality import Estimate, Figure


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
            "state": _state(s),
        }
        for s in summaries
    ]
    if as_json:
        print_json(
            [{"documents": documents, "statuses": statuses, "reducer": reducer, "filter": filter_, "topics": topics}]
        )
        return
    click.echo(plain(f"{project_path}: {counted(documents, 'document')}; filter {filter_}, reduction {reducer}"))
    click.echo(", ".join(f"{count:,} {status}" for status, count in statuses.items()) + "\n")
    if topics:
        print_table(
            ["Topic", "Examples", "Counterexamples", "Routed", "Unsure", "State"], (list(t.values()) for t in topics)
        )


@click.command("quality")
@project_argument
@json_option
def quality_command(project_path: Path, as_json: bool) -> None:
    """Estimate how right the topics' lists are: precision, recall and F1, with 95% ranges."""
    with opened(project_path, readonly=True) as project:
        report = project.quality.report()
    estimates = [(None, report.estimate), *report.topics.items()]
    if as_json:
        print_json({"topic": topic, **_record(estimate)} for topic, estimate in estimates)
        return
    print_table(
        ["Topic", "Precision", "Recall", "F1", "Verdicts", "Audits"],
        [[topic or "(all)", *map(_cell, each.figures), each.verdicts, each.audits] for topic, each in estimates],
    )


def _record(estimate: Estimate) -> dict[str, object]:
    audited = estimate.is_exact or estimate.audits > 0
    record: dict[str, object] = {"audited": audited, "checked": estimate.verdicts, "audits": estimate.audits}
    for name in ("precision", "recall", "f1"):
        record |= {name: getattr(estimate, name), f"{name}_interval": getattr(estimate, f"{name}_range")}
    return record


def _cell(figure: Figure) -> str:
    return "-" if math.isnan(figure.value) else f"{figure.value:.0%} ({figure.low:.0%}-{figure.high:.0%})"


def _state(summary: TopicSummary) -> str:
    if summary.topic.paused:
        return "paused"
    if not summary.trained:
        return "rules only" if summary.topic.rules.always else "not taught"
    return "learning" if summary.provisional else "trained"
