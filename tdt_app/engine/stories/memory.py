"""The detector's memory: making it, growing it, and turning it into plain arrays and back."""

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.stories import records
from tdt_app.engine.stories.index import POSTED_TERMS
from tdt_app.engine.stories.membership import index_again
from tdt_app.engine.stories.records import Memory
from tdt_app.engine.terms import LANGUAGES, TERMS

_SAVED = ("documents", "stories", "strands", "profiles")


def empty_memory() -> Memory:
    """The system hands over zeroed memory only as it is touched, so this costs next to nothing."""
    return Memory(
        totals=np.zeros(1, records.TOTALS),
        vocabulary=np.zeros(TERMS, records.TERM),
        documents=np.zeros(1, records.DOCUMENT),
        stories=np.zeros(1, records.STORY),
        strands=np.zeros(len(LANGUAGES), records.STRAND),
        profiles=np.zeros(1, records.PROFILE),
        postings=np.zeros((1, records.POSTINGS), np.uint32),
        signs=np.zeros(len(LANGUAGES), records.SIGNS),
        work=np.zeros(1, records.WORK),
        candidates=np.zeros(records.NEIGHBOURS, records.CANDIDATE),
    )


def with_room(memory: Memory, documents: int, highest_story: int = 0) -> Memory:
    """The same memory, able to take so many more documents."""
    rows, profiles, lists = memory.totals[["rows", "profiles", "lists"]][0].tolist()
    opened = documents * (1 + len(LANGUAGES) * records.RIVALS)  # profiles, at the very most
    stories = _grown(memory.stories, max(rows + documents, highest_story + 1))
    return memory._replace(
        documents=_grown(memory.documents, min(rows + documents + 1, records.MAX_DOCUMENTS)),
        stories=stories,
        strands=_grown(memory.strands, len(LANGUAGES) * len(stories)),
        profiles=_grown(memory.profiles, min(profiles + opened, records.MAX_PROFILES), profiles),
        postings=_grown(memory.postings, min(lists + documents * POSTED_TERMS, TERMS) + 1, lists + 1),
    )


def to_state(memory: Memory) -> dict[str, NDArray]:
    terms = np.flatnonzero(np.bitwise_or(*memory.vocabulary["documents"].T)).astype(np.int32)
    state: dict[str, NDArray] = {"totals": memory.totals.view(np.int64).copy(), "terms": terms}
    state |= {"frequencies": memory.vocabulary["documents"][terms], "names": memory.vocabulary["as_name"][terms]}
    rows, profiles = memory.totals[["rows", "profiles"]][0].tolist()
    stories = max(rows, int(memory.stories["of_document"].max()) + 1)
    for name, used in zip(_SAVED, (rows, stories, len(LANGUAGES) * stories, profiles), strict=True):
        words = getattr(memory, name)[:used].view(np.uint32)  # short documents leave most of theirs empty
        state |= {name: words[words != 0], f"{name}_places": np.packbits(words != 0)}
    return state


def from_state(state: dict[str, NDArray]) -> Memory:
    memory = empty_memory()
    memory.totals.view(np.int64)[:] = state["totals"]
    memory.totals["lists"] = 0
    rows, counted, profiles = memory.totals[["rows", "counted", "profiles"]][0].tolist()
    stories = 8 * len(state["stories_places"]) * 4 // records.STORY.itemsize
    if not (0 <= rows == sum(counted) <= stories and min(profiles, *counted) >= 0):
        raise ValueError("the saved totals are damaged")
    memory.vocabulary["documents"][state["terms"]] = state["frequencies"]
    memory.vocabulary["as_name"][state["terms"]] = state["names"]
    memory = with_room(memory, 0, stories)
    memory = memory._replace(postings=_grown(memory.postings, len(state["terms"]) + 1))
    for name in _SAVED:
        is_used = np.unpackbits(state[f"{name}_places"]).view(bool)
        words = getattr(memory, name).view(np.uint32)[: len(is_used)]
        words[is_used[: len(words)]] = state[name]
    _check(memory)
    index_again(memory)
    return memory


def resolved(memory: Memory) -> NDArray[np.int64]:
    """The story of every document, after all merges."""
    story, into = memory.stories["of_document"][: memory.totals["rows"][0]], memory.stories["merged_into"]
    for _ in range(len(into)):
        if (into[story] == story).all():
            return story.astype(np.int64)
        story[:] = into[story]
    raise ValueError("the merges go round in a circle")


def _grown(array: NDArray, length: int, used: int | None = None) -> NDArray:
    """At least this long, and a power of two. Only what is `used` is copied, so the rest stays untouched."""
    if len(array) >= length:
        return array
    grown = np.zeros((1 << (length - 1).bit_length(), *array.shape[1:]), array.dtype)
    kept = array[:used]
    grown[: len(kept)].view(np.uint8)[:] = kept.view(np.uint8)  # as bytes, which is many times quicker
    return grown


def _check(memory: Memory) -> None:
    """Compiled loops check no bounds, and a saved state may be damaged."""
    documents, stories, profiles = memory.documents, memory.stories, memory.profiles
    limits = (
        (documents["length"], records.KEPT + 1),
        (documents["first_copy"], max(memory.totals["rows"][0], 1)),
        (stories["of_document"], len(stories)),
        (stories["merged_into"], len(stories)),
        (stories["language_of_document"], len(LANGUAGES)),
        (documents["language"], len(LANGUAGES)),
        (profiles["language"], len(LANGUAGES)),
        (memory.strands["profile"], len(profiles)),
        (profiles["length"], records.WIDTH + 1),
        (profiles["terms"], TERMS),
    )
    if any(values.min() < 0 or values.max() >= limit for values, limit in limits):
        raise ValueError("the saved records are damaged")
    is_counted = np.bitwise_or(*memory.vocabulary["documents"].T) != 0
    for start in range(0, len(documents), 1 << 14):
        entries = documents["entries"][start : start + (1 << 14)]
        if not is_counted[entries[entries != 0] >> 11].all():
            raise ValueError("the saved documents do not match the vocabulary")
    resolved(memory)
