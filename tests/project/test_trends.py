"""Ranking, volume, bursts and cycles."""

import json
import os
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from events import START, names, report, story_of

from tdt_app.engine.rules import Rules
from tdt_app.engine.trends import decompose, expected_and_surprise, is_burst


def ago(**time):
    return datetime.now(UTC) - timedelta(**time)


def bursts(counts):
    return np.flatnonzero(is_burst(counts, *expected_and_surprise(counts))).tolist()


def import_file(project, documents):
    path = project.path.with_name(f"{documents[0].id}.jsonl")
    rows = ({"title": d.title, "text": d.text, "date": d.date and d.date.isoformat(), "url": d.url} for d in documents)
    path.write_text("\n".join(map(json.dumps, rows)))
    project.files.add([path])


@pytest.fixture
def steady(empty):
    """A topic with two documents a day for three weeks."""
    empty.add(report("port", n, date=ago(hours=12 * n + 1)) for n in range(42, 0, -1))
    empty.add(report(f"other{n}", 0, date=ago(hours=12 * n + 2)) for n in range(40))
    empty.topics.create("Port")
    empty.topics.update("Port", rules=Rules(always=tuple(names("port"))))
    return empty


def test_independent_sources_and_growth_rank_first(empty):
    def tell(event, sources, hours):
        return [report(event, n, date=ago(hours=hours + n / 10), source=source) for n, source in enumerate(sources)]

    wire = report("wire", 0, date=ago(hours=1))
    empty.add(
        tell("old", "abcdefgh", 200) + tell("spread", "abcd", 2) + tell("hobby", "aaaaa", 1) + tell("one", "a", 0)
    )
    empty.add(replace(wire, id=f"wire-{source}", source=source) for source in "abcdef")
    story, stories = story_of(empty), empty.stories
    ranked = stories.ranked()
    assert (ranked[0].id, ranked[-1].id) == (story["spread-0"], story["old-0"])
    assert (ranked[0].is_growing, ranked[-1].is_growing, stories.get(story["wire-a"]).sources) == (True, False, 1)
    assert [stories.ranked(order, 1)[0].id for order in ("largest", "latest")] == [story["old-0"], story["one-0"]]
    assert [s.id for s in stories.ranked(text=wire.title)] == [story["wire-a"]]
    assert [s.id for s in stories.breaking()] == [story["spread-0"]]
    stories.mute(story["spread-0"])
    assert stories.breaking() == []


def test_a_surge_raises_an_alert(steady):
    assert steady.trends.alerts() == []
    steady.add(report("port", n, date=ago(hours=2)) for n in range(100, 115))
    (alert,) = steady.trends.alerts()
    assert (alert.topic, alert.documents) == ("Port", 16) and 1.5 < alert.expected < 2.5
    assert steady.trends.volume(topic="Port").is_burst.sum() == 1


@pytest.mark.parametrize("dated", [False, True])
def test_a_backlog_raises_none(steady, dated):
    surge = [report("port", n, date=ago(hours=2) if dated else None) for n in range(100, 130)]
    import_file(steady, [replace(d, url=f"https://{d.id}.example/") for d in surge])
    assert steady.stories.get(story_of(steady)["port-1"]).sources > 20
    assert steady.trends.alerts() == [] and steady.stories.breaking() == []
    assert steady.trends.volume(topic="Port").counts.sum() == (72 if dated else 42)


def test_volume_is_counted_by_day_and_ignores_a_stray_date(empty):
    assert empty.trends.volume().starts == [] and empty.trends.alerts() == [] and empty.stories.ranked() == []
    midnight = START.replace(hour=0)
    days = [0] * 10 + [1] * 12 + [3] * 9
    empty.add(report("flood", n, date=midnight + timedelta(days=day)) for n, day in enumerate(days))
    volume = empty.trends.volume()
    assert (volume.starts[0], volume.step, volume.counts.tolist()) == (midnight, timedelta(days=1), [10, 12, 0, 9])
    empty.add([report("flood", 99, date=datetime(1, 1, 5))])
    assert empty.trends.volume().counts.tolist()[-4:] == [10, 12, 0, 9]


def test_the_burst_test_is_causal_and_seldom_wrong():
    rng = np.random.default_rng(0)
    quiet = [rng.poisson(rate, 400) for rate in (0.3, 3, 300)] + [rng.negative_binomial(2, 0.1, 400)]
    assert sum(len(bursts(counts)) for counts in quiet) <= 5
    counts = np.r_[quiet[1][:50], 20, quiet[1][50:80]]
    assert bursts(counts) == bursts(counts[:51]) == [50]
    assert bursts(np.array([0, 50, 50, 50])) == []


def test_hilbert_huang_finds_a_weekly_cycle_on_a_rising_trend():
    days = np.arange(140)
    counts = 20 + 0.2 * days + 6 * np.sin(2 * np.pi * days / 7)
    parts = decompose(counts)
    strongest = max(parts.cycles, key=lambda cycle: cycle.share)
    assert strongest.length == pytest.approx(7, abs=0.3)
    assert np.median(strongest.amplitude) == pytest.approx(6, abs=0.6)
    assert np.abs(parts.trend - 20 - 0.2 * days)[10:-10].max() < 1.5
    assert np.allclose(parts.trend + sum(cycle.values for cycle in parts.cycles), counts)
    assert decompose([3] * 30).cycles == decompose([1, 5]).cycles == decompose([]).cycles == []


def test_the_baseline_of_a_young_project_starts_when_its_sources_did():
    counts = np.r_[1, np.zeros(20), 1, np.zeros(9), 9, 14, 20, 12, 16, 22, 70].astype(int)
    expected, _ = expected_and_surprise(counts)
    assert 12 < expected[-2] < 17 and bursts(counts) == [31, 37]


def test_a_folder_is_one_outlet_and_its_old_files_are_no_news(empty, tmp_path):
    def drop(event, count, days_old=0):
        for n in range(count):
            path = tmp_path / "inbox" / f"day{n % 3}" / f"{event}-{n}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(report(event, n).text)
            os.utime(path, (ago(days=days_old, minutes=1).timestamp(),) * 2)

    drop("held", 12)
    empty.sources.add(str(tmp_path / "inbox"))
    empty.sources.check_once()
    drop("stale", 12, days_old=90)
    drop("dropped", 3)
    empty.sources.check_once()
    sites = ["news.verrow.co.uk", "www.verrow.co.uk", "isles.co.uk", "port.example"]
    empty.add(replace(report("real", n), url=f"https://{site}/") for n, site in enumerate(sites))
    ranked = empty.stories.ranked()
    assert [(s.documents, s.sources, s.is_growing) for s in ranked[:2]] == [(4, 3, True), (3, 1, False)]
    assert [s.id for s in empty.stories.breaking()] == [ranked[0].id] and not any(s.is_growing for s in ranked[1:])


def test_records_that_name_their_outlet_are_independent(empty):
    named = enumerate(["Verrow Wire", "verrow wire", "Isles Post"])
    (first, *_) = empty.add(replace(report(1, n, source="/all.csv"), meta={"outlet": name}) for n, name in named)
    assert empty.stories.get(first.story).sources == 2 and empty.library.rows([2])[0].outlet == "Isles Post"
