"""Replay desk-xl as five days of feeds and dropped files, and judge the last morning's Today and briefing.

    python -m research.morning CORPORA FOLDER [--seed N] [--verdicts N]

The reports of one event arrive on one day, where the corpus that they came from names events. The blasts on the Nord
Stream pipelines are held back for the last morning. Topics are made from their names, and each day the analyst answers
so many suggestions for each. The project stays in FOLDER, as it was before that morning was read.
"""

import argparse
import os
import random
import re
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from email.utils import formatdate
from functools import partial
from html import escape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest import mock

from research.corpora import corpus
from tdt_app import Project
from tdt_app.project.reports import Briefing

DAYS, DAY = 5, 86_400
EVENT = re.compile(r"北溪|Nord Stream.*(?:leak|spill)|(?:blowing|explosion|leak).*Nord Stream")
FEEDS = {
    "en": ["Meridian Wire", "The Courier", "Atlas News", "Harbour Post"],
    "zh": ["晨光通讯社", "东岸日报", "远望新闻"],
}
OUTLETS = [*FEEDS["en"], *FEEDS["zh"]]
DROPPED = 0.2  # the share that arrives as files


def by_day(corpora: Path, seed: int) -> list[list[dict]]:
    sources = ("giveme5w", "dtels-zh", "current-events")
    event_of = {
        row["text"][:100]: (name, *row["labels"]) for name in sources for row in corpus(corpora, name) if row["labels"]
    }
    rng, days = random.Random(seed), [[] for _ in range(DAYS)]
    day_of = defaultdict(partial(rng.randrange, DAYS))
    for row in corpus(corpora, "desk-xl"):
        row["is_event"] = bool(EVENT.search(row["title"] + row["text"][:300]))
        days[-1 if row["is_event"] else day_of[event_of.get(row["text"][:100], row["id"])]].append(row)
    return days


def publish(rows: list[dict], folder: Path, morning: float, rng: random.Random) -> None:
    """Spread over the 24 hours before this morning."""
    items = defaultdict(list)
    for row in rows:
        when = morning - rng.uniform(60, DAY / 3 if row["is_event"] else DAY)
        if rng.random() < DROPPED:
            (path := folder / "inbox" / f"d{row['id']}.txt").write_text(
                f"{row['title']}\n\n{row['text']}".strip(), "utf-8"
            )
            os.utime(path, (when, when))
        else:
            outlet = rng.choice(FEEDS[row["lang"]])
            text = re.sub("[\x00-\x08\x0b-\x1f]", "", row["text"])
            paragraphs = escape(
                "".join(f"<p>{escape(part)}</p>" for part in re.split(r"\n(?:    )|\n(?=[^a-z])", text))
            )
            link = f"https://www.outlet{OUTLETS.index(outlet)}.example/d{row['id']}"
            items[outlet].append(
                f"<item><title>{escape(escape(row['title']))}</title><link>{link}</link><pubDate>{formatdate(when)}</pubDate>"
                f"<description>{paragraphs}</description></item>"
            )
    for number, outlet in enumerate(OUTLETS):
        feed = f"<rss version='2.0'><channel><title>{outlet}</title>{''.join(items[outlet])}</channel></rss>"
        (path := folder / "web" / f"{number}.xml").write_text(feed, "utf-8")
        os.utime(path, (morning, morning))


class _Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def truth_of(project: Project, days: list[list[dict]]) -> dict[str, dict]:
    rows = {row["id"]: row for day in days for row in day}
    listed = project.library.rows(project.library.find())
    return {each.id: rows[re.findall(r"d(\d+)(?:\.txt)?$", each.url or each.id)[0]] for each in listed}


def replay(project: Project, days: list[list[dict]], folder: Path, seed: int, verdicts: int) -> int:
    """Returns the last row of the evening before the last morning."""
    rng, clock = random.Random(seed), time.time
    topics = sorted({topic for day in days for row in day for topic in row["labels"]})
    for name in ("inbox", "web"):
        (folder / name).mkdir()
    with serving(folder / "web") as address:
        for day, rows in enumerate(days):
            evening = project.library.last_row()
            with mock.patch("time.time", lambda day=day: clock() - (DAYS - 1 - day) * DAY):
                publish(rows, folder, time.time(), rng)
                if day == 0:
                    project.sources.add(folder / "inbox", name="Night desk")
                    for number in range(len(OUTLETS)):
                        project.sources.add(f"{address}/{number}.xml", group="English" if number < 4 else "中文")
                    for topic in topics:
                        project.topics.create(topic)
                project.sources.check_once()
                project.today.alerts.check()
                truth = truth_of(project, days)
                for topic in topics if day < DAYS - 1 else ():
                    project.judge(
                        [(id_, topic, topic in truth[id_]["labels"]) for id_ in project.review_queue(topic, verdicts)]
                    )
    return evening


def on_topic(briefing: Briefing, truth: dict[str, dict]) -> str:
    items = [(s.title, item) for s in briefing.sections if s.topic is not None for item in s.items if item.chosen]
    for topic, item in items:
        if topic not in truth[item.id]["labels"]:
            print(f"    not {topic}: {item.title[:100]}")
    return f"{sum(topic in truth[item.id]['labels'] for topic, item in items)} of {len(items)} items on their topic"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verdicts", type=int, default=5)
    options = parser.parse_args()
    options.folder.mkdir(parents=True)
    days = by_day(options.corpora, options.seed)
    with Project.open(options.folder / "Desk.tdt") as project:
        evening = replay(project, days, options.folder.resolve(), options.seed, options.verdicts)
        project.library.remember("last look", evening)
        truth, digest = truth_of(project, days), project.today.digest(evening)
        print(f"{len(truth)} documents, {digest.arrivals} on the last morning. Today's first three:")
        for entry in digest.first:
            reports = [truth[id_] for id_ in project.stories.documents(entry.story.id)]
            of_event = [row["lang"] for row in reports if row["is_event"]]
            share = " + ".join(f"{of_event.count(language)} {language}" for language in FEEDS)
            print(f"    {len(reports)} reports, of the event {share}: {entry.story.title}")
        for is_doubtful in (False, True):
            listed = [entry for entry in digest.entries if entry.topic and entry.is_doubtful == is_doubtful]
            reports = [[truth[id_]["labels"] for id_ in project.stories.documents(e.story.id)] for e in listed]
            right = sum(
                2 * sum(e.topic in labels for labels in of) >= len(of) for e, of in zip(listed, reports, strict=True)
            )
            print(f"Today's {'doubtful' if is_doubtful else 'other'} stories: {right} of {len(listed)} on their topic")
        print("The default briefing:", on_topic(project.reports.draft(), truth))
        today = project.reports.draft().last_day
        print("The last day's:", on_topic(project.reports.draft(today, today), truth))


if __name__ == "__main__":
    main()
