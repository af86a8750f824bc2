"""The classical toolbox: Joachims's figures, the cost of each reduction, and the table of reduction by filter.

    python -m benchmarks.toolbox CORPORA [reuters] [reductions] [rlda] [table]

CORPORA is a folder of reuters, newsgroups and fudan-zh as .jsonl.xz. Times are CPU seconds.
"""

import argparse
import json
import multiprocessing
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import psutil
from sklearn.decomposition import TruncatedSVD
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline

from research.corpora import corpus
from tdt_app.engine import FILTERS, REDUCTIONS, MahalanobisFilter, RegularisedLDA
from tdt_app.engine.evaluation.trials import MOST_TERMS
from tdt_app.engine.reduce.vocabulary import Vocabulary
from tdt_app.engine.terms import count_terms
from tdt_app.project import lab

PUBLISHED = {"naive-bayes": 0.723, "cosine": 0.799, "knn": 0.826, "svm": 0.875}
MOST_SECONDS, MOST_BYTES, LEAST_SPEED_UP = 60, 4e9, 2


def evaluated(records, pairs):
    """By the same call as `tdt evaluate`."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "corpus.jsonl")
        path.write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
        return {
            result.pair: result.measures for result in lab.evaluate(path, lab.Plan(pairs, estimates="none")).results
        }


def ninety_topics(folder):
    records = corpus(folder, "reuters")
    train, test = ({t for r in records if r["split"] == split for t in r["labels"]} for split in ("train", "test"))
    return [record | {"labels": kept} for record in records if (kept := sorted(train & test & set(record["labels"])))]


def newsgroups(folder):
    """Training vectors and classes, then test vectors and classes."""
    records, parts, vocabulary = corpus(folder, "newsgroups"), [], None
    for split in ("train", "test"):
        chosen = [record for record in records if record["split"] == split]
        bags = count_terms([record["title"] or "" for record in chosen], [record["text"] for record in chosen])
        vocabulary = vocabulary or Vocabulary.of(bags, MOST_TERMS)
        parts += [vocabulary.vectors(bags), np.array([record["labels"][0] for record in chosen])]
    return parts


def reuters(folder):
    found = evaluated(ninety_topics(folder), [("none", name) for name in PUBLISHED])
    print("| filter | micro break-even | published | with one threshold for all topics |\n|---|---|---|---|")
    for name, published in PUBLISHED.items():
        measures = found["none", name]
        print(f"| `{name}` | {measures['micro_bep']:.3f} | {published} | {measures['pooled_bep']:.3f} |")
    return all(found["none", name]["micro_bep"] >= published for name, published in PUBLISHED.items())


def cost_of_fitting(name, vectors, classes):
    """Seconds, and the whole process's peak memory."""
    sizes, done = [], threading.Event()

    def watch():
        while not sizes or not done.wait(0.01):
            sizes.append(psutil.Process().memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    start = time.process_time()
    REDUCTIONS[name].build().fit(vectors, classes)
    done.set()
    return time.process_time() - start, max(sizes)


def reductions(folder):
    vectors, classes, *_ = newsgroups(folder)
    print(f"{vectors.shape[0]:,} documents, {vectors.shape[1]:,} terms\n")
    print("| reduction | seconds | peak GB |\n|---|---|---|")
    costs = []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
        for name in (name for name in REDUCTIONS if name not in ("none", "lda")):
            costs.append(fresh.submit(cost_of_fitting, name, vectors, classes).result())
            print(f"| `{name}` | {costs[-1][0]:.1f} | {costs[-1][1] / 1e9:.2f} |")
    return all(seconds < MOST_SECONDS and size < MOST_BYTES for seconds, size in costs)


def rlda(folder):
    vectors, classes, test_vectors, test_classes = newsgroups(folder)

    def measured(model):
        times = []
        for _ in range(3):
            start = time.process_time()
            model.fit(vectors, classes)
            times.append(time.process_time() - start)
        return min(times), model.score(test_vectors, test_classes)

    seconds, accuracy = measured(make_pipeline(RegularisedLDA(), MahalanobisFilter()))
    print("| method | seconds | times rlda's | accuracy |\n|---|---|---|---|")
    print(f"| `rlda` + `mahalanobis`, σ validated | {seconds:.2f} | 1 | {accuracy:.3f} |")
    met = True
    for size in (100, 300):
        peer = measured(make_pipeline(TruncatedSVD(size, random_state=0), LinearDiscriminantAnalysis()))
        print(f"| `TruncatedSVD({size})` + LDA | {peer[0]:.2f} | {peer[0] / seconds:.1f} | {peer[1]:.3f} |")
        met &= peer[0] >= LEAST_SPEED_UP * seconds and accuracy >= peer[1]
    return met


def table(folder):
    pairs, _ = lab.pairs_from("all", "all")
    reducers = list(dict.fromkeys(pair.reducer for pair in pairs))
    largest = ("earn", "acq", "money-fx", "grain", "crude", "trade", "interest", "ship", "wheat", "corn")
    some = [r | {"labels": [t for t in r["labels"] if t in largest]} for r in corpus(folder, "reuters")[::6]]
    for title, records in (
        ("newsgroups", corpus(folder, "newsgroups")),
        ("fudan-zh", corpus(folder, "fudan-zh")),
        ("reuters, every sixth document and the ten largest topics", some),
    ):
        found = evaluated(records, pairs)
        print(f"{title}: micro F1\n\n| filter | {' | '.join(reducers)} |\n{'|---' * (len(reducers) + 1)}|")
        for name in FILTERS:
            cells = (f"{found[r, name]['micro_f1']:.3f}" if (r, name) in found else "–" for r in reducers)
            print(f"| `{name}` | {' | '.join(cells)} |")
        print(flush=True)
    return True


PARTS = {part.__name__: part for part in (reuters, reductions, rlda, table)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    arguments = parser.parse_args()
    missed = []
    for part in arguments.parts or PARTS:
        print(f"\n## {part}\n")
        if not PARTS[part](arguments.corpora):
            missed.append(part)
    sys.exit(f"Targets missed: {', '.join(missed)}" if missed else 0)
