"""From hashed terms back to words that a person can read."""

from collections.abc import Mapping, Sequence

import numpy as np

from tdt_app.engine.terms.characters import UNSPACED, simplified, tables
from tdt_app.engine.terms.tokens import COMMON, tokenise

_CONTEXT = 10  # characters on each side, for finding where a Chinese word ends


def wording(texts: Sequence[str], weights: Mapping[int, float], count: int) -> list[tuple[str, float]]:
    """The heaviest of these terms as the texts spell them, heaviest first, with their weights.

    A pair of Chinese characters is shown as the word that it lies in.
    """
    tokens = tokenise(texts)
    places = np.flatnonzero(np.isin(tokens.terms, list(weights)) & (tokens.flags & COMMON == 0))
    terms, first = np.unique(tokens.terms[places], return_index=True)
    heaviest = sorted(zip(terms.tolist(), places[first].tolist(), strict=True), key=lambda pair: -weights[pair[0]])
    found: dict[str, float] = {}
    for term, place in heaviest[: 20 * count]:
        if len(found) == count:
            break
        text = texts[int(np.searchsorted(tokens.bounds, place, "right")) - 1]
        start, stop = int(tokens.starts[place]), int(tokens.stops[place])
        is_unspaced = tables()[0][ord(text[start])] == UNSPACED
        if word := _word_around(text, start, stop) if is_unspaced else text[start:stop]:
            found.setdefault(word, weights[term])
    return list(found.items())


def _word_around(text: str, start: int, stop: int) -> str | None:
    """None for a pair that only straddles two words."""
    import rjieba

    before = "".join(text[max(0, start - _CONTEXT) : start].splitlines())
    pair = "".join(text[start:stop].splitlines())
    context = (before + pair + "".join(text[stop : stop + _CONTEXT].splitlines())).encode(errors="replace").decode()
    first, last = len(before), len(before) + len(pair)
    words, at = [], 0
    for word in rjieba.cut(simplified(context)):  # it knows Simplified words only
        if at < last and at + len(word) > first:
            words.append(context[at : at + len(word)])
        at += len(word)
    return "".join(words) if len(words) == 1 or sum(map(len, words)) == len(pair) else None
