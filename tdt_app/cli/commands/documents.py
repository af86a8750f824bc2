"""Commands that find and label stored documents."""

from __future__ import annotations

from datetime import date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tdt_app.choices import DOCUMENT_STATES
from tdt_app.cli.opening import document_called, opened, topic_called
from tdt_app.cli.options import DAY, json_option, project_argument, topic_option
from tdt_app.cli.printing import print_json, print_table, say

if TYPE_CHECKING:
    from tdt_app.project import Row

_FOUND_FIELDS = ("id", "title", "snippet", "date", "source", "url", "status", "story", "is_new", "starred", "note")


# `-wheat` excludes a word, and must not be taken apart in search of `-h`.
@click.command("search", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@project_argument
@click.argument("words", nargs=-1)
@topic_option
@click.option("--source", help="Only what came from this file, folder or feed.")
@click.option("--state", type=click.Choice(DOCUMENT_STATES), default="all", help="Only documents in this state.")
@click.option("--since", type=DAY, metavar="YYYY-MM-DD", help="Only from this day on.")
@click.option("--until", type=DAY, metavar="YYYY-MM-DD", help="Only up to and including this day.")
@click.option("--limit", type=click.IntRange(0), help="At most this many. By default 50 on a terminal, else all.")
@click.option(
    "--meaning", is_flag=True, help="Take WORDS as a sentence, and list the 100 documents nearest in meaning."
)
@json_option
def search_command(
    project_path: Path,
    words: tuple[str, ...],
    topic: str | None,
    source: str | None,
    state: str,
    since: datetime | None,
    until: datetime | None,
    limit: int | None,
    meaning: bool,
    as_json: bool,
) -> None:
    """Find documents, newest first.

    WORDS may include "phrases", AND, OR, NOT, brackets, and the fields from:, to:, source:, lang: and title:.
    """
    from tdt_app.project import Query

    if words == ("-h",):
        click.echo(click.get_current_context().get_help())
        return
    if mistyped := next((word for word in words if word.startswith("--")), None):
        raise click.NoSuchOption(mistyped)
    if source and Path(source).exists():
        source = str(Path(source).resolve())
    end = until + timedelta(days=1) if until and until.date() < date.max else None
    with opened(project_path, readonly=True) as project:
        topic = topic and topic_called(project, topic)
        text, within = " ".join(words), Query(topic=topic, state=state, source=source, since=since, until=end)
        if meaning:
            found, offer = project.search.by_meaning(text, within, 100 if limit is None else limit), None
        else:
            found, offer = project.library.find(within.searched(text)), project.search.in_both_languages(text, within)
        shown = found[: 50 if limit is None and not as_json else limit]
        rows = (row for at in range(0, len(shown), 1000) for row in project.library.rows(shown[at : at + 1000]))
        if as_json:
            print_json(map(_found, rows))
        else:
            cells = ([(r.date or r.arrived).date(), r.headline, ", ".join(r.topics), r.id] for r in rows)
            print_table(["Date", "Title", "Topics", "Id"], cells)
    say(f"Found {len(found):,}.")
    if offer:
        say(f"Also spelt {', '.join(offer.spellings)}. This search finds {offer.documents:,} more: {offer.text}")


def _found(row: Row) -> dict[str, object]:
    fields = {name: getattr(row, name) for name in _FOUND_FIELDS}
    return fields | {"topics": list(row.topics), "probabilities": row.topics | row.unsure}


@click.command("label")
@project_argument
@click.argument("document", metavar="[ID]", required=False)
@click.argument("topics", metavar="[TOPIC]...", nargs=-1)
@click.option("--no", "rejected", metavar="TOPIC", multiple=True, help="The document is not in this topic.")
@click.option("--only", is_flag=True, help="It is in these topics and no other; with no topic, in none of yours.")
@click.option("--clear", is_flag=True, help="Take back all that was said of it.")
@click.option("--undo", is_flag=True, help="Undo the project's last action.")
@click.option("--redo", is_flag=True, help="Redo what was last undone.")
def label_command(
    project_path: Path,
    document: str | None,
    topics: tuple[str, ...],
    rejected: tuple[str, ...],
    only: bool,
    clear: bool,
    undo: bool,
    redo: bool,
) -> None:
    """Put a document in topics, or keep it out, and retrain."""
    if sum((bool(topics or rejected or only), clear, undo, redo)) != 1 or (document is None) != (undo or redo):
        raise click.UsageError("Give an ID with topics, --no, --only or --clear; or give --undo or --redo alone.")
    if {name.strip().casefold() for name in topics} & {name.strip().casefold() for name in rejected}:
        raise click.UsageError("A document cannot be both in a topic and not in it.")
    with opened(project_path) as project:
        document = document and document_called(project, document)
        verdicts = {topic_called(project, name): name in topics for name in (*topics, *rejected)}
        created = [name for name in verdicts if name not in project.topics]
        if document is None:
            name = project.history.undo() if undo else project.history.redo()
            if name is None:
                raise click.ClickException(f"There is nothing to {'undo' if undo else 'redo'}.")
            say(f"{'Undid' if undo else 'Redid'}: {name}")
        elif clear:
            project.library.unlabel([document])
        elif only:
            project.label({document: [name for name in verdicts if verdicts[name]]})
        else:
            project.judge((document, name, relevant) for name, relevant in verdicts.items())
        for name in filter(project.topics.__contains__, created):
            say(f"Created the topic “{name}”.")
        say(f"Saved. Other documents that moved: {len(project.routing.reroute()):,}.")
