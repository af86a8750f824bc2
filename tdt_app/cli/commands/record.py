"""The command that writes a review's record."""

from pathlib import Path

import click

from tdt_app.choices import RECORD_EXTENSIONS
from tdt_app.cli.opening import opened, topic_called
from tdt_app.cli.options import NonEmptyPath, output_option, project_argument
from tdt_app.cli.printing import counted, progress_bar, say


@click.command("record")
@project_argument
@click.argument("topic")
@output_option(RECORD_EXTENSIONS, required=True)
@click.option(
    "--copy",
    "folder",
    type=NonEmptyPath(file_okay=False, path_type=Path),
    help="Copy the included documents into this folder.",
)
@click.option("--language", type=click.Choice(["en", "zh_CN"]), default="en", help="The language of its readers.")
def record_command(project_path: Path, topic: str, output: Path, folder: Path | None, language: str) -> None:
    """Write the record of a topic's review: what was searched, judged and proved."""
    from tdt_app.language import set_language

    set_language(language)
    with opened(project_path, readonly=True) as project, progress_bar("Copying") as progress:
        record = project.review.write_record(topic_called(project, topic), output, copy_to=folder, progress=progress)
    say(f"Wrote {output}: {counted(record.flow.screened, 'document')} screened, {record.flow.included:,} included.")
