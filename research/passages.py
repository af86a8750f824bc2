"""How well long reports are routed by their passages, and how well verdicts on them teach.

python -m research.passages FOLDER [train|test] [CORPUS ...]

A report is 60 articles on other subjects, with or without two on the topic. Topics are taught from the training
split. Reports are made from the split that is named: constants were chosen on `train`, and figures are from `test`.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from research.corpora import corpus
from tdt_app import Document, Project
from tdt_app.project.stories.reading import is_chinese

TOPICS = {
    "reuters": ("coffee", "sugar", "gold", "crude", "ship", "cocoa"),
    "newsgroups": ("sci.space", "rec.sport.hockey", "sci.med"),
    "fudan-zh": (),  # its four commonest subjects
    "desk-xl": (),  # likewise, and only its Chinese news
}
COLUMNS = (
    "15 examples among articles: two on the topic together, two apart, none",
    "15 examples among reports alone: two together, none",
    "3 examples among articles: two together, none",
    "and with verdicts on 8 reports of each kind: two together, none",
)
STORED, EXAMPLES, OTHERS, REPORTS = 1500, 15, 60, 20
_ARTICLE_BYTES = 3000  # of each article in a report


class Desk:
    """One corpus, as the articles that a project holds and those that reports are made of."""

    def __init__(self, folder: Path, name: str, split: str) -> None:
        rows = [row for row in corpus(folder, name) if len(row["text"]) > 200]
        if name == "desk-xl":
            rows = [row for row in rows if is_chinese(row["title"], row["text"])]
        self.chance = random.Random(0)
        train = [row for row in rows if row["split"] == "train"]
        self.chance.shuffle(train)
        self.known, self.later = train[::2], train[1::2]
        if split == "test":
            self.known, self.later = train, [row for row in rows if row["split"] == "test"]
        self.topics = TOPICS[name] or [
            label for label, _ in Counter(chain(*(r["labels"] for r in train))).most_common(4)
        ]

    def reports(
        self, topic: str, needles: int, together: bool = False, among: list[dict] | None = None
    ) -> list[Document]:
        rows, made = among or self.later, []
        on, off = ([row for row in rows if (topic in row["labels"]) == wanted] for wanted in (True, False))
        for _ in range(REPORTS):
            parts, place = self.chance.sample(off, OTHERS), self.chance.randrange(1, OTHERS)
            for needle in self.chance.sample(on, needles):
                parts.insert(place if together else self.chance.randrange(1, OTHERS), needle)
            text = "\n\n".join(map(_article, parts))
            made.append(Document(text, f"report-{self.chance.getrandbits(48)}", "Quarterly review"))
        return made

    @contextmanager
    def project(self, topic: str, stored: int = STORED, examples: int = EXAMPLES) -> Iterator[Project]:
        taught = [row for row in self.known if topic in row["labels"]][:examples]
        with TemporaryDirectory() as folder, Project.open(Path(folder, "a.tdt")) as project:
            project.add(Document(row["text"], row["id"], row["title"]) for row in self.known[:stored] + taught)
            project.label({row["id"]: [topic] for row in taught})
            yield project


def _article(row: dict) -> str:
    return f"{row['title']}\n{row['text']}".strip().encode()[:_ARTICLE_BYTES].decode(errors="ignore")


def routed(project: Project, topic: str, documents: list[Document]) -> float:
    return float(np.mean([topic in decision.topics for decision in project.classify(documents)]))


def measure(desk: Desk, topic: str) -> list[float]:
    """The share of reports that is routed, for each of COLUMNS."""
    together, apart, without = desk.reports(topic, 2, True), desk.reports(topic, 2), desk.reports(topic, 0)
    with desk.project(topic) as project:
        shares = [routed(project, topic, reports) for reports in (together, apart, without)]
    with desk.project(topic, stored=0) as project:
        project.add(together[:5] + without)
        shares += [routed(project, topic, reports) for reports in (together, without)]
    yes, no = (desk.reports(topic, needles, True, desk.known)[:8] for needles in (2, 0))
    with desk.project(topic, examples=3) as project:
        articles = [routed(project, topic, reports) for reports in (together, without)]
        project.add(yes + no)
        project.judge((str(report.id), topic, report in yes) for report in yes + no)
        return shares + articles + [routed(project, topic, reports) for reports in (together, without)]


def main(folder: Path, split: str = "test", *names: str) -> None:
    print(*COLUMNS, sep="\n")
    for name in names or TOPICS:
        desk = Desk(folder, name, split)
        table = [measure(desk, topic) for topic in desk.topics]
        for topic, shares in [*zip(desk.topics, table, strict=True), ("mean", np.mean(table, axis=0))]:
            print(f"{name + ' ' + topic:30}", *(f"{share:8.2f}" for share in shares), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
