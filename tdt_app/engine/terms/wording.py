"""From hashed terms back to words that a person can read."""

from collections.abc import Mapping, Sequence

import numpy as np

from tdt_app.engine.terms.tokens import COMMON, tokenise

_LONGEST_PHRASE = 8  # characters of overlapping Chinese pairs


def wording(texts: Sequence[str], weights: Mapping[int, float], count: int) -> list[tuple[str, float]]:
    """The heaviest of these terms as the texts spell them, heaviest first, with their weights.

    Chinese pairs that overlap in the text are joined into one phrase.
    """
    tokens = tokenise(texts)
    wanted = np.isin(tokens.terms, list(weights)) & (tokens.flags & COMMON == 0)
    places = np.flatnonzero(wanted)
    terms, first = np.unique(tokens.terms[places], return_index=True)
    heaviest = sorted(zip(terms.tolist(), places[first].tolist(), strict=True), key=lambda pair: -weights[pair[0]])
    found: list[tuple[str, float]] = []
    used: set[int] = set()
    for term, place in heaviest:
        if len(found) == count:
            break
        if term in used:
            continue
        text = int(np.searchsorted(tokens.bounds, place, "right")) - 1
        run = [place]
        for step in (1, -1):
            near = place + step
            while (
                len(run) < _LONGEST_PHRASE - 1
                and tokens.bounds[text] <= near < tokens.bounds[text + 1]
                and wanted[near]
                and tokens.starts[max(near, near - step)] < tokens.stops[min(near, near - step)]
                and weights[int(tokens.terms[near])] > weights[term] / 3
            ):
                run.append(near)
                near += step
        used.update(tokens.terms[run].tolist())
        found.append(("".join(texts[text][tokens.starts[min(run)] : tokens.stops[max(run)]].split()), weights[term]))
    return found
