"""The manual's examples run, and the commands, buttons, files and pages that it names exist.

Each page's `python` and `sh` blocks run from top to bottom in a new folder. A `console` block needs a display or
other machines, so its commands are only parsed.
"""

import json
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest
from commands import run

from tdt_app import engine
from tdt_app.cli import tdt
from tdt_app.language import catalogue
from tdt_app.resources import RESOURCES

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
GUIDES = [DOCS / name for name in ("monitoring.md", "labelling.md", "archives.md", "team.md")]


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def commands_in(page, language):
    lines = "".join(blocks(page, language)).splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("tdt ")]


def each(pages):
    return pytest.mark.parametrize("page", list(pages), ids=lambda page: page.name)


@pytest.fixture
def readers_files(tmp_path, monkeypatch):
    """The files that the shell examples speak of, made from the demo's sample."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(RESOURCES / "demo", "resources/demo")
    articles = [json.loads(line) for line in text_of(Path("resources/demo/sample.jsonl")).splitlines()]
    for place, article in enumerate(articles):
        folder = Path("examples", article["labels"][0]) if place < 100 and article["labels"] else Path("inbox")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{article['id']}.txt").write_text(article["text"], encoding="utf-8")
    shutil.make_archive("archive", "zip", "inbox")


@each(page for page in PAGES if blocks(page, "python"))
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), {"__name__": "__main__"})


@each(page for page in PAGES if commands_in(page, "sh"))
def test_shell_examples_run(page, readers_files):
    for words in commands_in(page, "sh"):
        run(*words)
        if "-o" in words:
            assert Path(words[words.index("-o") + 1]).stat().st_size


@each(page for page in PAGES if commands_in(page, "console"))
def test_examples_that_cannot_run_here_parse(page):
    for name, *words in commands_in(page, "console"):
        tdt.get_command(None, name).make_context(name, words)


def options_of(command):
    inner = {option for sub in getattr(command, "commands", {}).values() for option in options_of(sub)}
    return inner | {name for p in command.params if isinstance(p, click.Option) for name in p.opts + p.secondary_opts}


def test_the_reference_names_every_command_and_exactly_their_options():
    reference = text_of(DOCS / "commands.md")
    names = tdt.list_commands(None)
    assert set(re.findall(r"`tdt ([a-z]+)", reference)) == set(names)
    assert [name for name in tdt.get_command(None, "stories").commands if f"`{name}" not in reference] == []
    options = {"--help"}.union(*(options_of(tdt.get_command(None, name)) for name in names))
    assert set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", reference)) == options


def test_the_methods_name_every_reduction_and_filter():
    methods = text_of(DOCS / "methods.md")
    for name, method in (engine.REDUCTIONS | engine.FILTERS).items():
        assert f"`{name}`" in methods and f"`{method.class_name}`" in methods


@each(GUIDES)
def test_words_in_bold_are_the_windows_own(page):
    shown = {entry.msgid.strip("&…") for entry in catalogue("zh_CN")}
    bold = re.findall(r"\*\*(.+?)\*\*", " ".join(text_of(page).split()))
    assert [name for path in bold for name in path.split(" > ") if name not in shown] == []


@each(PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / (path or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


@each([DOCS / "architecture.md", DOCS / "methods.md", DOCS / "figures.md", DOCS / "performance.md"])
def test_source_files_named_exist(page):
    paths = re.findall(r"[` ]((?:\w+/)+(?:\w+\.py|(?=`)))", text_of(page))
    for module in re.findall(r"python -m ([\w.]*\w)", text_of(page)):
        path = module.replace(".", "/")
        paths.append(path if (ROOT / path).is_dir() else f"{path}.py")
    assert paths
    assert [path for path in paths if not ((ROOT / path).exists() or (ROOT / "tdt_app" / path).exists())] == []
