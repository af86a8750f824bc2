"""Commands for labelling with colleagues."""

import sys
from dataclasses import asdict
from pathlib import Path

import click

from tdt_app.author import login_name, save_author, saved_author
from tdt_app.cli.opening import opened, topic_called
from tdt_app.cli.options import FILE, NonEmptyPath, json_option, project_argument
from tdt_app.cli.printing import counted, plain, print_json, print_table, progress_bar, say

_topic_option = click.option("--topic", help="Only for this topic.")


@click.command("author")
@click.argument("name", required=False)
def author_command(name: str | None) -> None:
    """Show or set the name that signs your work on this computer."""
    click.echo(plain(saved_author() or login_name() if name is None else save_author(name)))


@click.command("share")
@project_argument
@click.argument("folder", type=NonEmptyPath(file_okay=False, path_type=Path))
@click.argument("people", metavar="NAME...", nargs=-1, required=True)
@click.option("--topic", help="Share this topic's review queue. By default, the documents with no label.")
@click.option("--count", type=click.IntRange(1), help="Only so many, from the head of the queue.")
@click.option("--overlap", type=click.FloatRange(0, 1), default=0.2, show_default=True, help="The share that two get.")
@click.option("--blind", is_flag=True, help="Hide everyone else's verdicts and notes, and the filter's opinion.")
def share_command(
    project_path: Path,
    folder: Path,
    people: tuple[str, ...],
    topic: str | None,
    count: int | None,
    overlap: float,
    blind: bool,
) -> None:
    """Write a copy for each person into FOLDER, with their part of the work."""
    with opened(project_path, readonly=True) as project, progress_bar("Copying") as progress:
        topic = topic and topic_called(project, topic)
        shares = project.team.share(
            people, folder, topic=topic, count=count, overlap=overlap, blind=blind, progress=progress
        )
    for share in shares:
        say(f"Wrote {share.path}, with {counted(share.documents, 'document')} for {share.person}.")


@click.command("merge")
@project_argument
@click.argument("other", type=FILE)
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@click.option("--yes", is_flag=True, help="On a terminal, do not ask first.")
@json_option
def merge_command(project_path: Path, other: Path, dry_run: bool, yes: bool, as_json: bool) -> None:
    """Take in the work in a colleague's copy, which is left as it is."""
    asks = sys.stdin.isatty() and not (yes or dry_run)
    with opened(project_path, readonly=dry_run) as project:
        if asks or dry_run:
            summary = project.team.preview(other)
            say("\n".join(summary.sentences()))
        if not dry_run and (not asks or (summary and click.confirm("Merge?", default=True, abort=True, err=True))):
            with progress_bar("Adding documents") as progress:
                summary = project.team.merge(other, progress=progress)
            done = ["Merged. `tdt label PROJECT --undo` takes it back."] if summary else []
            say("\n".join(done if asks else [*summary.sentences(), *done]))
    if as_json:
        print_json([asdict(summary)])


@click.command("disagreements")
@project_argument
@_topic_option
@json_option
def disagreements_command(project_path: Path, topic: str | None, as_json: bool) -> None:
    """List the verdicts that differ. `tdt label` settles one."""
    with opened(project_path, readonly=True) as project:
        found = project.team.disagreements(topic and topic_called(project, topic))
    if as_json:
        print_json(
            asdict(each)
            | {
                "verdicts": [{"author": v.author, "relevant": v.relevant, "time": v.time} for v in each.verdicts],
                "notes": [{"author": author, "text": text} for author, text in each.notes],
            }
            for each in found
        )
    elif found:
        print_table(
            ["Topic", "Title", "Yes", "No", "Id"],
            (
                [
                    each.topic,
                    each.title,
                    *(", ".join(v.author for v in each.verdicts if v.relevant == said) for said in (True, False)),
                    each.id,
                ]
                for each in found
            ),
        )
    say(f"{counted(len(found), 'open disagreement')}.")


@click.command("agreement")
@project_argument
@_topic_option
@json_option
def agreement_command(project_path: Path, topic: str | None, as_json: bool) -> None:
    """Show how far people agree, for each topic and pair."""
    with opened(project_path, readonly=True) as project:
        found = project.team.agreement(topic and topic_called(project, topic))
    if not found:
        say("No document has been judged by two people.")
    elif as_json:
        print_json(asdict(each) | {"differing": each.differing} for each in found)
    else:
        print_table(
            ["Topic", "People", "Documents", "All yes", "All no", "Differing", "Alpha"],
            (
                [
                    *(each.topic, ", ".join(each.people), each.documents, each.all_yes, each.all_no, each.differing),
                    "–" if each.alpha is None else f"{each.alpha:.2f}",
                ]
                for each in found
            ),
        )
