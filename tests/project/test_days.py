"""A time with no zone keeps its written day, and one with a zone falls on the local day, everywhere alike."""

import time
from datetime import date

import pytest
from commands import rows, run

from tdt_app import Project

pytestmark = pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be changed here")
WRITTEN = {"bare": "2026-03-04", "late": "2026-03-04 23:30", "early": "2026-03-04 00:30"}
WRITTEN |= {"evening": "2026-03-04T20:00:00Z", "midnight": "2026-03-04T00:00:00Z"}


@pytest.fixture
def move_to(monkeypatch):
    def move(zone):
        monkeypatch.setenv("TZ", zone)
        time.tzset()

    yield move
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize(("zone", "moved"), [("CST-8", {"evening": 5}), ("EST5EDT", {"midnight": 3}), ("UTC0", {})])
def test_every_output_puts_a_document_on_the_same_day(tmp_path, move_to, zone, moved):
    table, path = tmp_path / "news.csv", tmp_path / "desk.tdt"
    table.write_text("text,date,labels\n" + "".join(f"{text},{when},oil\n" for text, when in WRITTEN.items()))
    move_to("NZST-12")  # where it was imported does not matter
    run("learn", path, table)
    run("export", path, "-o", tmp_path / "export.csv")
    run("learn", tmp_path / "again.tdt", tmp_path / "export.csv")
    move_to(zone)
    expected = {text: f"2026-03-0{moved.get(text, 4)}" for text in WRITTEN}
    exported = rows(run("export", path))
    text_of = {row["id"]: row["text"] for row in exported}
    for found in (exported, rows(run("export", tmp_path / "again.tdt")), rows(run("filter", path, table))):
        assert {text_of[row["id"]]: row["date"][:10] for row in found} == expected
    days = sorted(set(expected.values()))
    searched = {day: rows(run("search", path, "--since", day, "--until", day)) for day in days}
    assert {text_of[row["id"]]: day for day in days for row in searched[day] if row["date"][:10] == day} == expected
    assert sum(map(len, searched.values())) == len(expected)
    run("copy", path, tmp_path / "copies")
    assert {text: day for day, text in (p.read_text().split() for p in tmp_path.glob("copies/*/*"))} == expected
    with Project.open(path) as project:
        volume = project.trends.volume()
        charted = [
            str(start.date()) for start, count in zip(volume.starts, volume.counts, strict=True) for _ in range(count)
        ]
        assert charted == sorted(expected.values())
        for day in days:
            (section,) = project.reports.draft(date.fromisoformat(day), date.fromisoformat(day)).sections
            assert sum(section.volume) == charted.count(day)
