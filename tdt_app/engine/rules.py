"""The analyst's fixed rules for a topic, which outrank the model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.policy import NO, UNJUDGED, YES
from tdt_app.engine.terms import Tokens, spaced, tokenise

SOURCE = "source:"


@dataclass(frozen=True)
class Rules:
    """Each entry is a word, a phrase, or `source:` and part of a source's name. One matching entry is enough."""

    always: tuple[str, ...] = ()  # route what matches, whatever the model says
    require: tuple[str, ...] = ()  # let the model route only what matches
    never: tuple[str, ...] = ()  # never route what matches; this wins over `always`

    def __bool__(self) -> bool:
        return bool(self.always or self.require or self.never)


def is_void(entry: str) -> bool:
    """Whether an entry would match every document, or none, whatever they say."""
    return entry.lower() == SOURCE or not (any(map(str.isalnum, entry)) or len(tokenise([entry]).terms))


@dataclass(frozen=True)
class Batch:
    """What rules can see of some documents."""

    titles: Sequence[str]
    texts: Sequence[str]
    sources: Sequence[str | None]

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, part: slice) -> "Batch":
        return Batch(self.titles[part], self.texts[part], self.sources[part])

    def ruled(self, rules: Rules) -> NDArray[np.int8]:
        """YES, NO or UNJUDGED for each document."""
        said = np.full(len(self), UNJUDGED, np.int8)
        if rules.require:
            said[~self._matches(rules.require)] = NO
        said[self._matches(rules.always)] = YES
        said[self._matches(rules.never)] = NO
        return said

    def _matches(self, entries: tuple[str, ...]) -> NDArray[np.bool_]:
        found = np.zeros(len(self), bool)
        for entry in entries:
            if entry.lower().startswith(SOURCE):
                part = entry[len(SOURCE) :].strip().casefold()
                found |= [part in (source or "").casefold() for source in self.sources]
            elif len(spaced(f"a{entry}a").split()) > len(entry.split()):
                # Chinese has no word ends for pairs of characters to stop at, so it is matched as written.
                pieces = spaced(entry).split()
                pattern = re.compile(r"\s*".join(map(re.escape, pieces)), re.IGNORECASE)
                found |= [pattern.search(text) is not None for text in self._spaced]
            else:
                found[self._holding(tokenise([entry]).terms)] = True
        return found

    def _holding(self, phrase: NDArray[np.int32]) -> NDArray[np.int64]:
        terms, bounds = self._tokens.terms, self._tokens.bounds
        if not 0 < len(phrase) <= len(terms):
            return np.zeros(0, np.int64)
        places = np.flatnonzero(terms[: len(terms) - len(phrase) + 1] == phrase[0])
        for step, term in enumerate(phrase):
            places = places[terms[places + step] == term]
        field = np.searchsorted(bounds, places, "right") - 1
        return field[places + len(phrase) <= bounds[field + 1]] % len(self)

    @cached_property
    def _tokens(self) -> Tokens:
        return tokenise([*self.titles, *self.texts])

    @cached_property
    def _spaced(self) -> list[str]:
        return [spaced(f"{title}\0{text}") for title, text in zip(self.titles, self.texts, strict=True)]
