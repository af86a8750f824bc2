"""Wiping deleted documents from the detector's memory, which is far quicker than replaying all the others."""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.stories.membership import index_again
from tdt_app.engine.stories.profiles import EMBEDDING_LEVELS
from tdt_app.engine.stories.records import WIDTH, Arrivals, Memory
from tdt_app.engine.terms import NAME

_AVERAGED = 1000  # documents


def blank_documents(memory: Memory, rows: NDArray[np.int64], seen: Arrivals) -> None:
    """As if these distinct rows had arrived empty, except in their stories' profiles."""
    np.subtract.at(memory.vocabulary["documents"], (seen.terms, seen.languages.repeat(np.diff(seen.indptr))), 1)
    np.subtract.at(memory.vocabulary["as_name"], seen.terms[seen.flags & NAME != 0], 1)
    documents = memory.documents[: memory.totals["rows"][0]]
    is_wiped = np.isin(documents["row"], rows)
    for field in ("length", "entries", "sketch", "embedding"):
        documents[field][is_wiped] = 0
    # The first of a wiped document's copies takes its place.
    for original in np.intersect1d(documents["first_copy"][~is_wiped], rows):
        copies = (documents["first_copy"] == original) & ~is_wiped
        documents["first_copy"][copies] = documents["row"][copies].min()
    memory.postings[:] = 0
    memory.signs[:] = 0
    index_again(memory)
    # The moving average is made again too: in a small project, one document would show in it.
    for language, background in enumerate(memory.totals["background"][0]):
        latest = documents["embedding"][np.flatnonzero(documents["language"] == language)[-_AVERAGED:]]
        background[:] = latest.sum(axis=0) / (EMBEDDING_LEVELS * (len(latest) + 20))


def blank_leftovers(memory: Memory) -> None:
    """Nothing reads a profile that is out of use, or past its length, but terms linger there."""
    profiles = memory.profiles
    is_idle = np.arange(WIDTH) >= np.where(profiles["documents"] > 0, profiles["length"], 0)[:, None]
    for field in ("terms", "weights", "counts", "kinds"):
        profiles[field][is_idle] = 0
    profiles["embedding"][profiles["documents"] == 0] = 0
