"""Commands that choose a project's filter, reduction and sentence model."""

from pathlib import Path

import click

from tdt_app.cli.opening import opened
from tdt_app.cli.options import (
    project_argument,
)
from tdt_app.cli.printing import plain, progress_bar


@click.command("method")
@project_argument
@click.option(
    "--filter", "filter_", metavar="F", help="auto, svm, knn, naive-bayes, cosine... A wrong name lists them all."
)
@click.option("--reducer", metavar="R", help="none, pca, rlda...")
def method_command(project_path: Path, filter_: str | None, reducer: str | None) -> None:
    """Show or choose a project's filter and reduction."""
    with opened(project_path, readonly=not (filter_ or reducer)) as project:
        if filter_ or reducer:
            project.routing.choose(filter_, reducer)
            project.routing.reroute()
        click.echo("reducer {}, filter {}".format(*project.routing.method))


@click.command("semantic")
@project_argument
@click.argument("model", required=False)
@click.option("--download", is_flag=True, help="Fetch MODEL from the Hugging Face hub.")
@click.option("--off", is_flag=True, help="Go back to words alone.")
def semantic_command(project_path: Path, model: str | None, download: bool, off: bool) -> None:
    """Show or choose the model that matches meaning.

    MODEL is a folder, or a name on the hub, such as Xenova/all-MiniLM-L6-v2 for English.
    """
    if (off and model) or (download and not model):
        raise click.UsageError("Give either a MODEL, with --download if need be, or --off.")
    with opened(project_path, readonly=not (model or off)) as project:
        if model:
            with progress_bar("Embedding") as progress:
                project.semantic.enable(model, download=download, progress=progress)
        elif off:
            project.semantic.disable()
        click.echo(plain(project.semantic.model or "off"))
