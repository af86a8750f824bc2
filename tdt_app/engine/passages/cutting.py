"""A long text as overlapping passages, each about as long as a news article.

Sizes are in bytes of UTF-8, of which English and Chinese take about as many to say the same.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.terms import Bags, count_terms
from tdt_app.engine.terms.replies import weighted
from tdt_app.quotes import body_length

LONG = 12_000  # a larger text is long; the store's index of long texts has the same number
_STRIDE = 700  # from one passage to the next; each spans two strides
_MOST_PASSAGES = 4096  # beyond which they grow longer
_BREAKS = ("\f", "\n\n", ".\n", "。\n", "。", ". ", "\n", " ")  # the best place to cut comes first


class Passages(NamedTuple):
    """Of one document, in order. Its title counts in the first."""

    spans: NDArray[np.int64]  # passages × (start, stop), as places in the Python string
    bags: Bags

    def sharing(self, document: Bags) -> "Passages":
        """With the embedding of their document, if it has a sentence model's. That is too slow to run on each."""
        if document.embeddings is None:
            return self
        return self._replace(bags=replace(self.bags, embeddings=document.embeddings.repeat(len(self.bags), axis=0)))


def long_texts(texts: Sequence[str]) -> dict[int, int]:
    """The place and size of each that is long."""
    candidates = np.flatnonzero(np.fromiter(map(len, texts), np.int64, len(texts)) > LONG // 4)
    return {place: size for place in candidates.tolist() if (size := _size(texts[place])) > LONG}


def most_passages(sizes: NDArray[np.int64] | int) -> NDArray[np.int64]:
    """How many a text of each size has, unless it is a reply."""
    return np.clip(sizes // _STRIDE - 1, 1, _MOST_PASSAGES)


def passages_of(title: str, text: str) -> Passages:
    """A reply and its quotations are one passage, in which they count for little. Its attachments are cut as usual."""
    start = 0 if weighted([title], [text])[0] is text else body_length(text)
    spans = [(0, start)] if start else []
    if start < len(text) or not spans:
        pieces = max(int(most_passages(_size(text[start:]))) + 1 - len(spans), 2)
        cuts = _cuts(text, start, pieces)
        spans += zip(cuts, cuts[2:], strict=False)
    titles = [title] + [""] * (len(spans) - 1)
    return Passages(np.array(spans, np.int64), count_terms(titles, [text[first:stop] for first, stop in spans]))


def _size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="surrogatepass"))


def _cuts(text: str, start: int, pieces: int) -> list[int]:
    """The bounds of about equal pieces, each moved to the best break within half a piece."""
    cuts, length = [start], (len(text) - start) / pieces
    for piece in range(1, pieces):
        low, even, high = (start + int((piece + shift) * length) for shift in (-0.5, 0, 0.5))
        for mark in _BREAKS:
            if (found := text.find(mark, even, high)) >= 0 or (found := text.rfind(mark, low, even)) >= 0:
                even = found + len(mark)
                break
        cuts.append(even)
    return [*cuts, len(text)]
