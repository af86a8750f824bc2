"""Where a near-duplicate differs from the first copy. One word can turn a claim into its denial."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from tdt_app.engine.stories.sentences import sentence_bounds

_WORD = re.compile(r"(?:[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|\S)\s*|\s+")
_MOST_COMPARED = 3000  # sentences, or words of a changed passage: the comparison can take their square


class Passage(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


def differences(original: str, copy: str) -> list[Passage]:
    """`same` and `added` together spell the copy; `removed` is what only the original has. Spacing is ignored."""
    passages = []
    for is_same, old, new in _compared(_sentences(original), _sentences(copy)):
        words = [(True, old, new)] if is_same else _compared(_WORD.findall(old), _WORD.findall(new))
        for is_kept, removed, added in words:
            passages += [Passage("same", added)] if is_kept else [Passage("removed", removed), Passage("added", added)]
    runs = groupby((passage for passage in passages if passage.text), key=lambda passage: passage.kind)
    return [Passage(kind, "".join(passage.text for passage in run)) for kind, run in runs]


def _sentences(text: str) -> list[str]:
    return [text[start:stop] for start, stop in pairwise(sentence_bounds(text))]


def _compared(old: list[str], new: list[str]) -> Iterator[tuple[bool, str, str]]:
    """Runs that are the same, and runs that are not."""
    before, after = ([" ".join(piece.split()) for piece in pieces] for pieces in (old, new))
    if before == after:
        yield True, "".join(old), "".join(new)
        return
    for start in range(0, max(len(old), len(new)), _MOST_COMPARED):
        window = slice(start, start + _MOST_COMPARED)
        matcher = SequenceMatcher(None, before[window], after[window], autojunk=len(after) > 300)
        for tag, i, j, k, m in matcher.get_opcodes():
            yield tag == "equal", "".join(old[start + i : start + j]), "".join(new[start + k : start + m])
