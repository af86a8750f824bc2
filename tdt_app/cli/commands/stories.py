"""`tdt stories`: list, read and correct stories, link documents, and show trends."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tdt_app.cli.opening import document_called, opened, topic_called
from tdt_app.cli.options import (
    json_option,
    project_argument,
)
from tdt_app.cli.printing import plain, print_json, print_table, say

if TYPE_CHECKING:
    from tdt_app.project import Project
    from tdt_app.project.stories import Account

_story_argument = click.argument("story", type=int)
_ids_argument = click.argument("ids", metavar="ID...", nargs=-1, required=True)
_BAR = 40


class _ListByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_named = not args or args[0] in self.commands or args[0] in ctx.help_option_names
        return super().parse_args(ctx, args if is_named else ["list", *args])


@click.group("stories", cls=_ListByDefault)
def stories_command() -> None:
    """List, read and correct the stories, and show trends.

    `tdt stories PROJECT` lists them. `tdt label PROJECT --undo` takes back any correction.
    """


@stories_command.command("list")
@project_argument
@click.option("--order", type=click.Choice(["breaking", "latest", "largest"]), default="breaking", show_default=True)
@click.option("--search", "text", default="", help="Only stories with a document that has these words.")
@click.option("--topic", help="Only stories with a document that is routed to this topic.")
@click.option("--muted", is_flag=True, help="List the muted stories instead.")
@click.option("--limit", type=click.IntRange(0), help="At most this many. By default 30 on a terminal, else all.")
@json_option
def list_stories(
    project_path: Path, order: str, text: str, topic: str | None, muted: bool, limit: int | None, as_json: bool
) -> None:
    """List the stories, those that are breaking first."""
    limit = 30 if limit is None and not as_json else limit
    with opened(project_path, readonly=True) as project:
        found = project.stories.ranked(
            order, limit, text=text, topic=topic and topic_called(project, topic), muted=muted
        )
    if as_json:
        print_json(map(asdict, found))
    else:
        cells = ([s.id, "↑" * s.is_growing, s.title, s.documents, s.sources, s.latest.date()] for s in found)
        print_table(["Story", "", "Headline", "Documents", "Sources", "Latest"], cells)


@stories_command.command()
@project_argument
@_story_argument
@json_option
def show(project_path: Path, story: int, as_json: bool) -> None:
    """Show a story's key terms, summary, sources and timeline."""
    with opened(project_path, readonly=True) as project:
        account = project.stories.account(story)
    if as_json:
        fields = asdict(account)
        print_json([fields.pop("story") | {"documents_by_source": fields.pop("sources")} | fields])
    else:
        _print_account(account)


@stories_command.command()
@project_argument
@click.argument("stories", metavar="STORY STORY...", type=int, nargs=-1, required=True)
def merge(project_path: Path, stories: tuple[int, ...]) -> None:
    """Make these stories one, and print its id."""
    with opened(project_path) as project:
        print(project.stories.merge(stories))


@stories_command.command()
@project_argument
@_ids_argument
def split(project_path: Path, ids: tuple[str, ...]) -> None:
    """Make these documents a story of their own, and print its id."""
    with opened(project_path) as project:
        print(project.stories.split(_documents(project, ids)))


@stories_command.command()
@project_argument
@_story_argument
@_ids_argument
def move(project_path: Path, story: int, ids: tuple[str, ...]) -> None:
    """Move these documents into a story."""
    with opened(project_path) as project:
        project.stories.move(_documents(project, ids), story)
    say("Moved.")


@stories_command.command()
@project_argument
@_story_argument
@click.argument("name", required=False)
def rename(project_path: Path, story: int, name: str | None) -> None:
    """Name a story; with no NAME, go back to its automatic headline."""
    with opened(project_path) as project:
        project.stories.rename(story, name)
        say(f"It is now “{project.stories.get(story).title}”.")


@stories_command.command()
@project_argument
@_story_argument
@click.option("--off", is_flag=True, help="Unmute it.")
def mute(project_path: Path, story: int, off: bool) -> None:
    """Keep a story out of the lists and notifications."""
    with opened(project_path) as project:
        project.stories.mute(story, not off)
    say("Unmuted." if off else "Muted.")


@stories_command.command()
@project_argument
@_story_argument
@click.argument("name", required=False)
def promote(project_path: Path, story: int, name: str | None) -> None:
    """Track a story as a topic, with its documents as examples."""
    with opened(project_path) as project:
        say(f"Now tracking “{project.stories.promote(story, name)}”.")


@stories_command.command()
@project_argument
@click.argument("ids", metavar="ID ID", nargs=2)
def link(project_path: Path, ids: tuple[str, str]) -> None:
    """Print the probability that two documents report one event."""
    with opened(project_path, readonly=True) as project:
        print(f"{project.stories.link(*_documents(project, ids)):.3f}")


@stories_command.command()
@project_argument
@click.argument("document", metavar="ID")
@click.option("--limit", type=click.IntRange(0), default=10, show_default=True)
@json_option
def similar(project_path: Path, document: str, limit: int, as_json: bool) -> None:
    """List more documents like this one."""
    with opened(project_path, readonly=True) as project:
        similar = project.stories.similar(document_called(project, document), limit)
        rows = project.library.rows(project.library.rows_of(id_ for id_, _ in similar))
        found = [(id_, row, chance) for (id_, chance), row in zip(similar, rows, strict=True)]
    if as_json:
        print_json({"id": id_, "title": other.title, "probability": round(chance, 4)} for id_, other, chance in found)
    else:
        print_table(["Same event", "Title", "Id"], ([f"{p:.0%}", d.headline, id_] for id_, d, p in found))


@stories_command.command()
@project_argument
@click.argument("document", metavar="ID")
def differences(project_path: Path, document: str) -> None:
    """Print a near-duplicate, with [-what it lacks-] and {+what it adds+}."""
    with opened(project_path, readonly=True) as project:
        passages = project.stories.differences(document_called(project, document))
    if not passages:
        raise click.ClickException("That document is not a copy of an earlier one.")
    forms = {"same": "%s", "removed": "[-%s-]", "added": "{+%s+}"}
    print(plain("".join(forms[kind] % text for kind, text in passages)))


@stories_command.command()
@project_argument
@click.option("--topic", help="Of this topic.")
@click.option("--story", type=int, help="Of this story.")
@click.option("--cycles", is_flag=True, help="Add the Hilbert–Huang trend and cycles.")
@json_option
def trend(project_path: Path, topic: str | None, story: int | None, cycles: bool, as_json: bool) -> None:
    """Count documents over time, and mark the bursts."""
    with opened(project_path, readonly=True) as project:
        volume = project.trends.volume(topic=topic and topic_called(project, topic), story=story)
    columns: dict[str, list] = {"start": volume.starts, "documents": volume.counts.tolist()}
    columns |= {"expected": volume.expected.round(1).tolist(), "is_burst": volume.is_burst.tolist()}
    if cycles:
        parts = volume.decompose()
        columns["trend"] = parts.trend.round(2).tolist()
        for number, cycle in enumerate(parts.cycles, 1):
            columns[f"cycle_{number}"] = cycle.values.round(2).tolist()
            days = cycle.length * volume.step.total_seconds() / 86_400
            say(f"Cycle {number} lasts about {days:.3g} days, and is {cycle.share:.0%} of what the trend leaves.")
    if as_json:
        print_json(dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True))
        return
    columns["start"] = [f"{start:%Y-%m-%d %H:%M}".removesuffix(" 00:00") for start in volume.starts]
    columns["is_burst"] = ["burst" * is_burst for is_burst in columns["is_burst"]]
    columns[""] = ["█" * round(_BAR * count / max(columns["documents"])) for count in columns["documents"]]
    header = [name.removeprefix("is_").replace("_", " ").capitalize() for name in columns]
    print_table(header, zip(*columns.values(), strict=True))


@stories_command.command()
@project_argument
@json_option
def alerts(project_path: Path, as_json: bool) -> None:
    """List the topics that are bursting, and the stories that are breaking, now."""
    with opened(project_path, readonly=True) as project:
        bursts, breaking = project.trends.alerts(), project.stories.breaking()
    if as_json:
        print_json([{"kind": "burst"} | asdict(b) for b in bursts] + [{"kind": "story"} | asdict(s) for s in breaking])
        return
    for burst in bursts:
        print(plain(f"Burst in {burst.topic}: {burst.documents} documents in 24 hours, {burst.expected:.0f} expected."))
    for story in breaking:
        print(plain(f"Story {story.id} is breaking: {story.title}"))
    if not bursts and not breaking:
        say("Nothing is bursting or breaking.")


def _documents(project: Project, typed: tuple[str, ...]) -> list[str]:
    return [document_called(project, id_) for id_ in typed]


def _print_account(account: Account) -> None:
    print(plain(f"Story {account.story.id}: {account.story.title}\n"))
    print(plain("".join(f"{sentence}\n" for sentence, _ in account.summary)))
    if account.story.topics:
        print(plain(f"Tracked in: {', '.join(account.story.topics)}\n"))
    if account.story.unread:
        print(f"Documents since you last read it: {account.story.unread}")
        print(plain("".join(f"{sentence}\n" for sentence, _ in account.news)))
    print(plain(f"Key terms: {', '.join(account.key_terms)}\n"))
    reports = ((each, each is not report) for report in account.timeline for each in (report, *report.copies))
    cells = ([r.date.date(), f"  copy: {r.title}" if is_copy else r.title, r.source, r.id] for r, is_copy in reports)
    print_table(["Date", "Title", "Source", "Id"], cells)
