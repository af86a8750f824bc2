"""The `auto` filter alone, with 100 topics and no project: python -m benchmarks.routing [DOCUMENTS]"""

import sys
from dataclasses import dataclass
from itertools import islice

import numpy as np
import psutil

from benchmarks.measuring import seconds
from benchmarks.synthetic import stream
from tdt_app.engine.routing.auto import AutoRouter
from tdt_app.engine.routing.held import HeldCollection
from tdt_app.engine.routing.labels import Labels
from tdt_app.engine.terms import Bags, count_terms

DISTINCT, TOPICS = 50_000, 100


@dataclass
class Repeated(HeldCollection):
    size: int

    def __len__(self) -> int:
        return self.size

    def bags(self, rows: np.ndarray) -> Bags:
        return self.documents.take(rows % len(self.documents))


def main(size: int) -> None:
    documents, subjects = zip(*islice(stream(DISTINCT), DISTINCT), strict=True)
    bags = count_terms([d.title for d in documents], [d.text for d in documents])
    gold = np.array(subjects)[:, None] == np.unique(subjects)[:TOPICS]
    collection, labels, router = Repeated(bags, size), Labels(), AutoRouter()
    labels.set_topics(dict.fromkeys(range(gold.shape[1]), ""))
    random, before = np.random.default_rng(0), psutil.Process().memory_info().rss
    pairs = np.argwhere((gold & (np.cumsum(gold, 0) <= 100))[:size]).tolist()
    pairs += random.integers([size, gold.shape[1]], size=(10_000, 2)).tolist()
    labels.set_verdicts((topic, row, gold[row % DISTINCT, topic]) for row, topic in pairs)

    def route(some: Bags) -> None:
        router.fit(collection, labels.by_topic()).probabilities(some)

    one, times = bags.take([0]), []
    print(f"first fit {seconds(route, one):.1f} s")
    for row in range(40):
        labels.set_verdicts([(row, row, not gold[row, row])])
        times.append(1000 * seconds(route, one))
    print(f"a correction: median {np.median(times):.0f} ms, longest {max(times):.0f} ms")
    print(f"memory {(psutil.Process().memory_info().rss - before) / 1e6:.0f} MB")
    print(f"routing {len(bags) / seconds(route, bags):,.0f} a second")
    state = router.state()
    restoring = seconds(router.restore, state) + seconds(route, one)
    print(f"state {sum(array.nbytes for array in state.values()) / 1e6:.0f} MB, restored in {restoring:.2f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
