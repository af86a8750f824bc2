"""The story detector alone on a synthetic stream: time per document, memory and saved state.

python -m benchmarks.stories [DOCUMENTS]
"""

import sys
import time
from itertools import islice

import numpy as np
import psutil

from benchmarks.synthetic import stream
from tdt_app.engine.stories import StoryDetector
from tdt_app.engine.terms import count_terms


def scale(documents: int) -> None:
    detector, process, arriving = StoryDetector(), psutil.Process(), iter(stream(documents, 120, 0.3))
    StoryDetector().detect(count_terms(["Loaded"], ["and compiled"]), [0])
    spent, tenth, before = 0.0, documents // 10, process.memory_info().rss
    while batch := [document for document, _ in islice(arriving, min(1000, tenth))]:
        bags = count_terms([d.title or "" for d in batch], [d.text for d in batch])
        started = time.thread_time()
        detector.detect(bags, [d.date.timestamp() if d.date else np.nan for d in batch])
        spent += time.thread_time() - started
        if len(detector) % tenth == 0:
            megabytes = (process.memory_info().rss - before) / 1e6
            print(f"{len(detector):>10,} documents {spent / tenth * 1e6:6.1f} µs each {megabytes:+6.0f} MB", flush=True)
            spent = 0.0
    state, started = detector.state(), time.thread_time()
    detector.restore(state)
    size = sum(array.nbytes for array in state.values())
    print(f"state: {size / len(detector):.0f} bytes a document, restored in {time.thread_time() - started:.1f} s")


if __name__ == "__main__":
    scale(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
