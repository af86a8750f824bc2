"""Commands that question the filter, and change nothing."""

from dataclasses import asdict, replace
from pathlib import Path

import click

from tdt_app.cli.opening import document_called, opened, topic_called
from tdt_app.cli.options import json_option, project_argument
from tdt_app.cli.printing import plain, print_json, print_table, say

_SAID = {True: "yes", False: "no", None: "none"}


@click.command("explain")
@project_argument
@click.argument("document", metavar="ID")
@click.argument("topic", required=False)
@json_option
def explain_command(project_path: Path, document: str, topic: str | None, as_json: bool) -> None:
    """Say why a document is in a topic, or is not. By default, for its own topics or else the likeliest."""
    with opened(project_path, readonly=True) as project:
        (decision,) = project.routing.decisions([document_called(project, document)])
        likeliest = sorted(decision.probabilities, key=lambda name: -decision.probabilities[name])[:1]
        topics = [topic_called(project, topic)] if topic else decision.topics or likeliest
        explained = {name: project.routing.explain(decision.id, name) for name in topics}
    if not explained:
        raise click.ClickException("The project has no topic yet.")
    for name, why in explained.items():
        is_routed = name in decision.topics
        if as_json:
            print_json([{"id": decision.id, "topic": name, "routed": is_routed} | asdict(why)])
            continue
        lines = [
            f"{'In' if is_routed else 'Not in'} “{name}”.",
            f"Probability {why.probability:.0%}, threshold {why.threshold:.0%}{' (provisional)' * why.provisional}.",
            f"Verdict: {_SAID[why.verdict]}. Rule: {_SAID[why.rule]}.",
            f"Words for: {', '.join(word for word, _ in why.words_for) or 'none'}.",
            f"Words against: {', '.join(word for word, _ in why.words_against) or 'none'}.",
            *(f"Like ({_SAID[each.relevant]}): {each.title}" for each in why.neighbours),
        ]
        click.echo(plain("\n".join(lines)) + "\n")


@click.command("doubts")
@project_argument
@click.option("--topic", help="Only for this topic.")
@click.option("--limit", type=click.IntRange(0), default=20, show_default=True, help="At most this many.")
@json_option
def doubts_command(project_path: Path, topic: str | None, limit: int, as_json: bool) -> None:
    """List the labels that the filter disagrees with most."""
    with opened(project_path, readonly=True) as project:
        found = project.routing.doubts(limit, topic and topic_called(project, topic))
    if as_json:
        print_json({name: value for name, value in asdict(doubt).items() if name != "row"} for doubt in found)
    elif found:
        cells = ([d.topic, _SAID[d.relevant], f"{d.probability:.0%}", d.title, d.id] for d in found)
        print_table(["Topic", "Verdict", "Filter", "Title", "Id"], cells)
    say(f"Found {len(found):,}.")


@click.command("try")
@project_argument
@click.argument("topic")
@click.option("--always", multiple=True, metavar="RULE", help="As for `tdt topic`.")
@click.option("--require", multiple=True, metavar="RULE", help="As for `tdt topic`.")
@click.option("--never", multiple=True, metavar="RULE", help="As for `tdt topic`.")
@json_option
def try_command(project_path: Path, topic: str, as_json: bool, **given: tuple[str, ...]) -> None:
    """List what rules would add to a topic and take out of it, without saving them."""
    if not (rules := {kind: entries for kind, entries in given.items() if entries}):
        raise click.UsageError("Give --always, --require or --never.")
    with opened(project_path, readonly=True) as project:
        chosen = project.topics[topic_called(project, topic)]
        effect = project.routing.try_rules(chosen.name, replace(chosen.rules, **rules))
        moved = {"added": effect.added, "removed": effect.removed}
        found = [(change, row) for change, rows in moved.items() for row in project.library.rows(rows)]
    if as_json:
        print_json({"id": row.id, "title": row.headline, "change": change} for change, row in found)
    elif found:
        print_table(["Change", "Title", "Id"], ([change, row.headline, row.id] for change, row in found))
    say(f"Of the latest {effect.tried:,}, they would add {len(effect.added):,} and remove {len(effect.removed):,}.")
