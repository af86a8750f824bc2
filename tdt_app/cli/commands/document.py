"""Commands that show, mark and delete documents by id."""

import sys
from dataclasses import asdict
from pathlib import Path

import click

from tdt_app.cli.opening import document_called, opened
from tdt_app.cli.options import json_option, project_argument
from tdt_app.cli.printing import counted, plain, print_json, print_table, say

_ids_argument = click.argument("ids", metavar="ID...", nargs=-1, required=True)


@click.command("show")
@project_argument
@click.argument("document", metavar="ID")
@json_option
def show_command(project_path: Path, document: str, as_json: bool) -> None:
    """Print a document, with its note and who judged it."""
    with opened(project_path, readonly=True) as project:
        stored = project.documents.get(id_ := document_called(project, document))
        judgements = project.team.judgements(id_)
    if as_json:
        print_json([asdict(stored) | {"judgements": judgements}])
        return
    parts = (stored.title, stored.text.replace("\r", ""), stored.note and f"Note: {stored.note}")
    click.echo(plain("\n\n".join(filter(None, parts))) + "\n")
    if judgements:
        cells = (
            [j.topic, "yes" if j.relevant else "no", j.author, f"{j.time.astimezone():%Y-%m-%d %H:%M}"]
            for j in judgements
        )
        print_table(["Topic", "Verdict", "By", "When"], cells)


@click.command("mark")
@project_argument
@_ids_argument
@click.option("--star/--unstar", default=None, help="Give them a star, or take it away.")
@click.option("--note", help="Replace their note; '' removes it.")
def mark_command(project_path: Path, ids: tuple[str, ...], star: bool | None, note: str | None) -> None:
    """Star documents, or write a note on them."""
    if star is None and note is None:
        raise click.UsageError("Give --star, --unstar or --note.")
    with opened(project_path) as project:
        found = [document_called(project, typed) for typed in ids]
        if star is not None:
            project.documents.star(found, star)
        for id_ in found if note is not None else ():
            project.documents.note(id_, note or "")
    say("Saved.")


@click.command("delete")
@project_argument
@_ids_argument
@click.option("--yes", is_flag=True, help="On a terminal, do not ask first.")
def delete_command(project_path: Path, ids: tuple[str, ...], yes: bool) -> None:
    """Wipe documents from the project, for good. Their files are not touched."""
    with opened(project_path) as project:
        found = list(dict.fromkeys(document_called(project, typed) for typed in ids))
        what = counted(len(found), "document")
        if sys.stdin.isatty() and not yes:
            click.confirm(f"Delete {what}, with the labels and notes? This cannot be undone.", abort=True, err=True)
        project.documents.delete(found)
    say(f"Deleted {what}.")
