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
    from tdt_app.project.quality import Figure, Standing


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
    """Show precision, recall and F1, overall and for each topic."""
    with opened(project_path, readonly=True) as project:
        report = project.quality.report()
    standings = [(None, report.standing), *report.topics.items()]
    if as_json:
        print_json({"topic": topic, **_record(standing)} for topic, standing in standings)
        return
    print_table(
        ["Topic", "Precision", "Recall", "F1", "Basis"],
        [
            [
                topic or "(all)",
                *(_cell(f, s) for f in s.figures),
                f"{s.audits} audits" if s.is_audited else f"{s.checked} checked",
            ]
            for topic, s in standings
        ],
    )


def _record(standing: Standing) -> dict[str, object]:
    record: dict[str, object] = {"audited": standing.is_audited, "checked": standing.checked, "audits": standing.audits}
    for name, figure in zip(("precision", "recall", "f1"), standing.figures, strict=True):
        record |= {name: figure.value, f"{name}_interval": figure[1:] if standing.is_audited else None}
    return record


def _cell(figure: Figure, standing: Standing) -> str:
    if math.isnan(figure.value):
        return "-"
    return f"{figure.value:.0%} ({figure.low:.0%}-{figure.high:.0%})" if standing.is_audited else f"{figure.value:.0%}"


def _state(summary: TopicSummary) -> str:
    if summary.topic.paused:
        return "paused"
    if not summary.trained:
        return "rules only" if summary.topic.rules.always else "not taught"
    return "learning" if summary.provisional else "trained"
