"""`project.search`: help with a search beyond its own words. `Library.find` is the search itself."""

import threading
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tdt_app.document import well_formed
from tdt_app.engine.embedding import embed
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.progress import Progress, silent
from tdt_app.project.documents.library import Library
from tdt_app.project.names import Names
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import documents, syntax
from tdt_app.store.browse import Query

_LONGEST_NAME = 4  # words
_MOST_SPELLINGS = 4
_MOST_COMPARED = 200_000  # the latest documents
_PAGE = 4000  # rows


@dataclass(frozen=True)
class Offer:
    """The same search, in both languages."""

    text: str
    spellings: list[str]  # that it adds
    documents: int  # that it finds besides


class Search:
    def __init__(self, workspace: Workspace, names: Names) -> None:
        self._workspace, self._library, self._names = workspace, Library(workspace), names
        self._lock = threading.Lock()
        self._embedded: tuple[int, dict[int, NDArray[np.float16]]] = 0, {}  # the terms' edition, and by page

    def by_meaning(
        self, sentence: str, within: Query | None = None, count: int = 100, *, progress: Progress = silent
    ) -> list[int]:
        """The rows of the documents that are nearest in meaning, in either language, the nearest first."""
        terms = self._workspace.terms
        bag = terms.encode([well_formed(sentence)])
        if not (wanted := embed(bag)[0]).any():
            raise InputError(tr("None of those words is known, so they cannot be searched for by meaning."))
        rows = np.sort(np.array(self._library.find(within or Query(), _MOST_COMPARED), np.int64))
        pages, starts = np.unique(rows // _PAGE, return_index=True)
        scores = []
        for done, (page, own) in enumerate(zip(pages.tolist(), np.split(rows, starts[1:]), strict=False)):
            scores.append(self._vectors(page, own).astype(np.float32) @ wanted)
            progress(done + 1, len(pages))
        return rows[np.argsort(-np.concatenate([np.zeros(0), *scores]), kind="stable")[: max(count, 0)]].tolist()

    def _vectors(self, page: int, rows: NDArray[np.int64]) -> NDArray[np.float16]:
        """A page that is whole and much needed is remembered, so that only the first search reads every text."""
        terms, first = self._workspace.terms, page * _PAGE
        if len(rows) < _PAGE // 4 or first + _PAGE > documents.count(self._workspace.db):
            return embed(terms.bags(rows, keep=False)).astype(np.float16)
        with self._lock:
            if self._embedded[0] != terms.edition:
                self._embedded = terms.edition, {}
            if page not in (kept := self._embedded[1]):
                kept[page] = embed(terms.bags(np.arange(first, first + _PAGE), keep=False)).astype(np.float16)
            return kept[page][rows - first]

    def in_both_languages(self, text: str, within: Query | None = None) -> Offer | None:
        """The search with each name in it also as the other language spells it, if that finds more."""
        tokens, widened, added, at, done = syntax.tokens(text), "", list[str](), 0, 0
        while at < len(tokens):
            length = 1
            for words in range(min(_LONGEST_NAME, len(tokens) - at), 0, -1):
                typed = text[(start := tokens[at].start()) : (stop := tokens[at + words - 1].end())]
                if others := [each for each in self._spellings(typed) if each.casefold() not in text.casefold()]:
                    either = " OR ".join([typed, *(f'"{each}"' if " " in each else each for each in others)])
                    widened += text[done:start] + (either if typed == text.strip() else f"({either})")
                    added, done, length = added + others, stop, words
                    break
            at += length
        if not added:
            return None
        before, after = ((within or Query()).searched(each) for each in (text, widened + text[done:]))
        more = self._library.count(after) - self._library.count(before)
        return Offer(widened + text[done:], added, more) if more > 0 else None

    def _spellings(self, typed: str) -> list[str]:
        name = typed.strip('"“”「」')
        if any(word in syntax.OPERATORS for word in name.split()):
            return []
        return (self._names.other_spellings(name) or self._names.other_spellings(name.upper()))[:_MOST_SPELLINGS]
