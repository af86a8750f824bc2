"""Places in one document's text, as (start, stop): of a search's words, of typed letters, and of a topic's evidence."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

import Stemmer

from tdt_app.engine.terms.characters import fold, simplified

Span = tuple[int, int]
MOST_HITS = 5000
PASSAGE = 1500  # characters
_TERM = re.compile(r"""(NOT\s+|-(?=\D)|\w+:)?(["“”「][^"“”」]*["“”」]?|[^\s()（）"“”「]+)""")
_WORD = re.compile(r"[a-z]+|\d+|[^\W\d_a-z]")
_STEM_LETTERS = 3  # at least so many begin every form of a word


def of_letters(text: str, typed: str) -> list[Span]:
    """In any letter case and either Chinese script, and across the ends of lines."""
    pattern = r"\s*".join(map(re.escape, "".join(_folded(typed).split())))
    return _spans(re.finditer(pattern, _folded(text))) if pattern else []


def of_search(text: str, search: str) -> list[Span]:
    """The words and phrases that it asks for, in all the forms that the index matches."""
    terms = [term for unwanted, term in _TERM.findall(search) if not unwanted and term not in ("AND", "OR", "NOT")]
    if not terms:
        return []
    folded, stem = _folded(text), cache(Stemmer.Stemmer("porter").stemWord)
    found: set[Span] = set()
    for number, term in enumerate(terms, 1):
        if not (words := _WORD.findall(_folded(term))):
            continue
        pattern = r"[\W_]*".join(_any_form(word, stem(word)) for word in words)
        is_open = term.endswith("*") or number == len(terms)  # The last word may still be being typed.
        found.update(
            _spans(
                match
                for match in re.finditer(pattern, folded)
                if all(
                    stem(form) == stem(word) or (is_open and form.startswith(word))
                    for form, word in zip(match.groups(), words, strict=True)
                )
            )
        )
    return sorted(found)[:MOST_HITS]


def passages(evidence: Sequence[tuple[int, int, float]]) -> list[Span]:
    """The first word of each stretch where weighted words speak most for a topic. The strongest comes first."""
    words = sorted(word for word in evidence if word[2] > 0)
    strengths, total, end = [], 0.0, 0
    for start, stop, weight in words:
        while end < len(words) and words[end][0] < start + PASSAGE:
            total, end = total + words[end][2], end + 1
        strengths.append((total, start, stop))
        total -= weight
    chosen: list[Span] = []
    strengths.sort(reverse=True)
    for strength, start, stop in strengths:
        if strength >= strengths[0][0] / 3 and all(abs(start - other) >= PASSAGE for other, _ in chosen):
            chosen.append((start, stop))
    return chosen


def places_to_read(evidence: Sequence[tuple[int, int, float]], deciding: Sequence[Span]) -> list[Span]:
    """One in each of the passages that decide a long document, in their order; or else the text's `passages`."""
    within = ([word for word in evidence if start <= word[0] < stop] for start, stop in deciding)
    return [place for words in within for place in passages(words)[:1]] or passages(evidence)


def _any_form(word: str, stem: str) -> str:
    if not (word.isascii() and word.isalpha()):
        return f"({re.escape(word)})"
    return f"(?<![a-z])({word[: max(len(stem) - 2, _STEM_LETTERS)]}[a-z]*+)"


def _spans(matches: Iterator[re.Match[str]]) -> list[Span]:
    return [match.span() for match in islice(matches, MOST_HITS)]


def _folded(text: str) -> str:
    """With every character in its place."""
    if text.isascii():
        return text.lower()
    return text.translate({ord(letter): _plain(letter) for letter in set(text)})


@cache
def _plain(letter: str) -> str:
    folded = simplified(fold(letter))
    return folded if len(folded) == 1 else letter
