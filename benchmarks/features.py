"""Every job through the API and the command line, beside scikit-learn where that can do the job too.

    python -m benchmarks.features [--corpora FOLDER NAME ...]

The inputs are synthetic (small and large, English and Chinese, short and long), or labelled corpora. The window is
in window.py, the readers in readers.py and the classical methods in toolbox.py.
"""

import argparse
import multiprocessing
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import rjieba
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks.measuring import Cost, command, measured, write_lines
from benchmarks.synthetic import stream
from research.corpora import corpus
from tdt_app import Document, Project
from tdt_app.project.exercise import main as exercise

Labelled = list[tuple[Document, list[str]]]
SYNTHETIC = {  # documents, words in each, share in Chinese
    "small, English": (200, 120, 0),
    "small, Chinese": (200, 120, 1),
    "large, English, short": (40_000, 15, 0),
    "large, Chinese, short": (40_000, 15, 1),
    "large, English, long": (6000, 1000, 0),
    "large, Chinese, long": (6000, 1000, 1),
}
_WORD = r"\w\w+|[\u4e00-\u9fff]"  # scikit-learn's own pattern would drop every Chinese word of one character
TRACKED = [f"subject {number}" for number in range(20)]


def timed(jobs: dict[str, Callable[[], object]]) -> dict[str, Cost]:
    costs = {}
    for name, job in jobs.items():
        with measured() as costs[name]:
            job()
    return costs


def through_api(train: Labelled, test: Labelled, folder: Path, wrong: int, topic: str) -> dict[str, Cost]:
    exercise()
    known, unseen = [document for document, _ in train], [document for document, _ in test]
    with Project.open(folder / "api.tdt") as project:

        def learn() -> None:
            project.add(known)
            project.label({document.id: labels for document, labels in train}, representative=True)
            project.classify(unseen[:1])

        return timed(
            {
                "learn": learn,
                "filter": lambda: project.classify(unseen),
                "correct": lambda: (project.judge([(known[wrong].id, topic, False)]), project.classify(unseen[:1])),
                "add": lambda: project.add(unseen),
                "re-route": project.routing.reroute,
                "search": lambda: project.library.rows(project.library.find(known[0].text[:12])[:100]),
                "explain": lambda: project.routing.explain(unseen[0].id, topic),
                "review": lambda: project.review_queue(topic, 10),
                "stories": project.stories.ranked,
                "quality": project.quality.report,
                "export": lambda: project.files.export(folder / "api.jsonl"),
                "backup": lambda: project.upkeep.backup(folder / "api-copy.tdt"),
                "check": project.upkeep.check,
            }
        )


def through_commands(train: Labelled, test: Labelled, folder: Path, wrong: int, topic: str) -> dict[str, Cost]:
    path, known, unseen = folder / "cli.tdt", (folder / "train.jsonl").resolve(), folder / "test.jsonl"
    write_lines(known, train)
    write_lines(unseen, test)
    return {
        "learn": command("learn", path, known, "--representative"),
        "filter": command("filter", path, unseen),
        "correct": command("label", path, f"{known}#{train[wrong][0].id}", "--no", topic),
        "add": command("add", path, unseen),
        "search": command("search", path, train[0][0].text[:12], "--limit", 100),
        "stories": command("stories", path),
        "report": command("report", path, "-o", folder / "report.html"),
        "export": command("export", path),
        "backup": command("backup", path, folder / "cli-copy.tdt"),
        "check": command("check", path),
    }


def through_peer(train: Labelled, test: Labelled, folder: Path, wrong: int, topic: str) -> dict[str, Cost]:
    """TF-IDF and a LinearSVC a topic, with Chinese cut into words. It stores, indexes and calibrates nothing."""
    vectoriser, models, vectors = TfidfVectorizer(sublinear_tf=True, token_pattern=_WORD), {}, []

    def texts(labelled: Labelled) -> list[str]:
        whole = (f"{document.title} {document.text}" for document, _ in labelled)
        return [text if text.isascii() else " ".join(rjieba.cut(text)) for text in whole]

    def fit(name: str) -> None:
        models[name] = LinearSVC().fit(vectors[0], [name in labels for _, labels in train])

    def learn() -> None:
        vectors.append(vectoriser.fit_transform(texts(train)))
        for name in {name for _, labels in train for name in labels}:
            fit(name)

    def route() -> None:
        unseen = vectoriser.transform(texts(test))
        for model in models.values():
            model.predict(unseen)

    return timed({"learn": learn, "filter": route, "correct": lambda: fit(topic)})


def compare(name: str, train: Labelled, test: Labelled) -> None:
    wrong, topic = next((place, labels[0]) for place, (_, labels) in enumerate(train) if labels)
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        for way in (through_api, through_commands, through_peer):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as alone:
                costs.append(alone.submit(way, train, test, Path(folder), wrong, topic).result())
    api, commands, peer = costs
    print(f"\n{name}: {len(train):,} documents to learn, {len(test):,} to filter")
    print(f"{'':10}{'API':>20}{'command':>20}{'scikit-learn':>20}   peer / API")
    for job in api | commands:
        cells = (f"{c[job].seconds:.3f} s {c[job].megabytes:5.0f} MB" if job in c else "" for c in costs)
        ratio = f"{peer[job].seconds / api[job].seconds:10.1f}x" if job in peer else ""
        print(f"{job:10}" + "".join(f"{cell:>20}" for cell in cells) + ratio, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--corpora", nargs="+", metavar=("FOLDER", "NAME"))
    if given := parser.parse_args().corpora:
        for name in given[1:]:
            records = corpus(Path(given[0]), name)
            labelled = [(Document(r["text"], r["id"], r["title"]), r["labels"]) for r in records]
            compare(name, labelled[::2], labelled[1::2])
        return
    for name, shape in SYNTHETIC.items():
        labelled = [(document, [subject] * (subject in TRACKED)) for document, subject in stream(*shape)]
        compare(name, labelled[::2], labelled[1::2])


if __name__ == "__main__":
    main()
