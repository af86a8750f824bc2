"""The manual's examples run, its links lead somewhere, and it names every command and option."""

import re
import shlex
from pathlib import Path

import click
import pytest
from commands import run

from tdt_app.cli import tdt
from tdt_app.resources import RESOURCES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def commands_in(block):
    return [shlex.split(line, comments=True)[1:] for line in block.splitlines() if line.startswith("tdt ")]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), {"__name__": "__main__"})


def test_the_tour_of_the_commands_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tour = commands_in(blocks(ROOT / "docs" / "commands.md", "sh")[0])
    assert len(tour) > 8
    for words in tour:
        run(*(word.replace("resources/", f"{RESOURCES}/") for word in words))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_shown_use_options_that_exist(page):
    for name, *words in (words for block in blocks(page, "(?:sh|bash|console)") for words in commands_in(block)):
        if not name.endswith(".tdt") and not name.startswith("-"):
            shown = {word.split("=")[0] for word in words if word.startswith("--")}
            assert shown <= {"--help", *options_of(tdt.get_command(None, name))}


def options_of(command):
    inner = [option for sub in getattr(command, "commands", {}).values() for option in options_of(sub)]
    return inner + [name for p in command.params if isinstance(p, click.Option) for name in p.opts + p.secondary_opts]


def test_the_reference_names_every_command_and_option():
    reference = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    for name in tdt.list_commands(None):
        assert f"`tdt {name}" in reference
        assert [option for option in options_of(tdt.get_command(None, name)) if option not in reference] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
