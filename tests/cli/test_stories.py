"""`tdt stories`."""

from dataclasses import replace

import pytest
from commands import rows, run
from events import report, story_of, stream


@pytest.fixture
def made(empty):
    copy = report(3, 0)
    empty.add([*stream(8, 3), replace(copy, id="copy", text=f"{copy.text} Not so.")])
    story = story_of(empty)
    empty.close()
    return empty.path, story


def test_reading(made):
    path, story = made
    assert len(rows(run("stories", path))) == 8
    (largest,) = rows(run("stories", path, "--order", "largest", "--limit", 1))
    assert (largest["id"], largest["documents"], largest["sources"]) == (story["3-0"], 4, 3)
    (shown,) = rows(run("stories", "show", path, story["3-0"]))
    assert shown["key_terms"] and len(shown["timeline"]) == 3
    assert float(run("stories", "link", path, "1-0", "1-1").stdout) > 0.5
    assert {row["id"] for row in rows(run("stories", "similar", path, "1-0", "--limit", 2))} == {"1-1", "1-2"}
    assert "{+Not so.+}" in run("stories", "differences", path, "copy").stdout
    assert sum(row["documents"] for row in rows(run("stories", "trend", path, "--story", story["1-0"]))) == 3
    assert rows(run("stories", "alerts", path)) == []


def test_on_a_terminal(made, monkeypatch):
    path, story = made
    monkeypatch.setattr("tdt_app.cli.options._is_piped", lambda: False)
    assert "Headline" in run("stories", path).stdout
    assert "copy:" in run("stories", "show", path, story["3-0"]).stdout
    assert "%" in run("stories", "similar", path, "1-0").stdout
    assert "█" in run("stories", "trend", path, "--cycles").stdout
    assert "Nothing" in run("stories", "alerts", path).stderr


def test_correcting(made):
    path, story = made
    merged = int(run("stories", "merge", path, story["1-0"], story["2-0"]).stdout)
    new = int(run("stories", "split", path, "1-0", "2-0").stdout)
    run("stories", "move", path, new, "4-0")
    run("stories", "rename", path, new, "Firsts")
    run("stories", "promote", path, new)
    run("stories", "mute", path, merged)
    assert [(row["id"], row["documents"]) for row in rows(run("stories", path, "--muted"))] == [(merged, 4)]
    assert ("Firsts", 3) in [
        (row["title"], row["documents"]) for row in rows(run("stories", path, "--topic", "Firsts"))
    ]
    run("label", path, "--undo")
    assert rows(run("stories", path, "--muted")) == []


def test_mistakes_are_named(made, tmp_path):
    assert "no story 999" in run("stories", "show", made[0], 999, status=1).stderr
    assert "not a copy" in run("stories", "differences", made[0], "1-0", status=1).stderr
    assert "no project" in run("stories", tmp_path / "absent.tdt", status=1).stderr
