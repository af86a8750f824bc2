"""`project.search`: help with a search beyond its own words. `Library.find` is the search itself."""

from dataclasses import dataclass

from tdt_app.project.documents.library import Library
from tdt_app.project.names import Names
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import syntax
from tdt_app.store.browse import Query

_LONGEST_NAME = 4  # words
_MOST_SPELLINGS = 4


@dataclass(frozen=True)
class Offer:
    """The same search, in both languages."""

    text: str
    spellings: list[str]  # that it adds
    documents: int  # that it finds besides


class Search:
    def __init__(self, workspace: Workspace, names: Names) -> None:
        self._workspace, self._library, self._names = workspace, Library(workspace), names

    def in_both_languages(self, text: str, within: Query | None = None) -> Offer | None:
        """The search with each name in it also as the other language spells it, if that finds more."""
        tokens, widened, added, at, done = syntax.tokens(text), "", [], 0, 0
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
