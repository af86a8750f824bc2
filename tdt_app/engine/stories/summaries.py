"""Extractive summaries: whole sentences, each kept with the ones that attribute, qualify or deny it.

Passages are chosen by maximal marginal relevance (Carbonell and Goldstein, 1998).
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.stories.describing import LEAD_CHARACTERS, dense_rows, recency
from tdt_app.engine.stories.sentences import whole_sentences
from tdt_app.engine.terms import Frequencies, count_terms

_LEAD_SENTENCES = 8  # of a document, which may be chosen; later ones may still deny them
_REPEATED = 0.45  # the cosine above which a sentence adds nothing to another
_SAME_SUBJECT = 0.25  # the cosine above which a denial anywhere in the story is taken to answer a sentence
_DENIAL_REACH = 2  # sentences after a claim within which any denial is taken to answer it
_ROOM = 700  # UTF-8 bytes, so about as much reading in either language; the first passage may be longer

_OPENS = r"^[\"“‘'(]*"
_DENIES = re.compile(
    r"\b(?:den(?:y|ie[sd]|ying|ial)|refut\w+|disput(?:ed|es)|retract\w+|debunk\w+|hoax|untrue|false|baseless|unfounded"
    r"|un(?:confirmed|verified|substantiated|proven)|no (?:evidence|proof|indication|confirmation)"
    r"|(?:dismiss|reject)\w* (?:\w+ ){0,3}(?:claim|report|allegation|accusation)s?"
    r"|(?:not|never|\w+n['’]t|yet to) (?:\w+ ){0,3}(?:confirm|verif|substantiat|true)\w*)\b"
    r"|否[认認]|辟谣|闢謠|[谣謠]言|不[实實]|不[属屬][实實]|[驳駁]斥|澄清|[无無]法[核证證][实實]"
    r"|未[经經获獲得到被予能]{0,3}[核证證][实實]|[没沒]有[证證][据據]",
    re.IGNORECASE,
)
# A sentence that says who made the claim before it, or takes it back in part.
_QUALIFIES = re.compile(
    _OPENS + r"(?:(?:But|However|Yet|According to (?:him|her|them))\b"
    r"|(?:That|This|So)(?: is| was|['’]s)?,? (?:according to|what|says?|said|claim\w*)\b"
    r"|(?:The|That|This|These|Those) (?:claim|allegation|accusation|assertion|account)s?\b"
    r"|但|不[过過]|然而|[对對]此|(?:上述|[这這]一?|[该該])(?:消息|[说說]法|指控|[传傳][闻聞言]))"
)
_BARE_ATTRIBUTION = re.compile(r"[^“”\"]{1,40}(?:[说說称稱]道?|表示)。$")  # as Chinese puts it after a quotation
# A sentence that cannot be understood without the one before it.
_DEPENDS = re.compile(
    _OPENS + r"(?:(?:He|She|They|It|His|Her|Their|Its|This|That|These|Those|And|Also|Instead)\b"
    r"|[他她它其该該这這此而并並]|同[时時]|[随隨][后後]|因此|另外)"
)


class _Sentence(NamedTuple):
    document: int
    place: int
    text: str


def summary(
    documents: Sequence[tuple[str, str]],
    background: Frequencies,
    count: int = 3,
    known: Sequence[tuple[str, str]] = (),
) -> list[tuple[int, str]]:
    """Sentences, each with its document's place, from at most `count` passages that cover the story and repeat little.

    Documents are titles and texts, oldest first. Whatever the `known` ones have said already is left out.
    """
    found, told = _sentences(documents), _sentences(known)
    if not found:
        return []
    texts = [sentence.text for sentence in found + told]
    bags = count_terms([""] * len(texts), texts)
    vectors, old = np.split(dense_rows(bags, background.weights(bags)), [len(found)])
    denies, denied = np.split(np.array([bool(_DENIES.search(text)) for text in texts]), [len(found)])
    document, place = np.array([sentence[:2] for sentence in found]).T
    lengths = np.count_nonzero(vectors, axis=1)
    weight = np.sqrt(recency(len(documents)))[document] * (place < _LEAD_SENTENCES)
    merit = vectors @ (weight @ vectors) * weight / (1 + 0.15 * place)
    merit *= np.minimum(1, lengths / 12) * np.minimum(1, 60 / np.maximum(lengths, 1))
    # A denial shares most of its words with the claim, and is news all the same.
    merit *= _freshness((vectors @ old.T * (~denies[:, None] | denied)).max(axis=1, initial=0))

    chosen: set[int] = set()
    room, passages = _ROOM, 0
    while passages < count and merit.max() > 0:
        best = int(merit.argmax())
        merit[best] = 0
        passage = sorted(_with_denials(_passage(best, found), found, vectors, denies) - chosen)
        size = sum(len(found[at].text.encode(errors="replace")) for at in passage)
        if passage and (size <= room or not chosen):
            chosen.update(passage)
            room, passages = room - size, passages + 1
            merit *= _freshness((vectors @ vectors[passage].T).max(axis=1))
    return [(found[at].document, found[at].text) for at in sorted(chosen)]


def _freshness(likeness: NDArray) -> NDArray:
    return np.where(likeness > _REPEATED, 0, 1 - likeness)


def _sentences(documents: Sequence[tuple[str, str]]) -> list[_Sentence]:
    return [
        _Sentence(document, place, sentence)
        for document, (_, text) in enumerate(documents)
        for place, sentence in enumerate(whole_sentences(text[:LEAD_CHARACTERS]))
    ]


def _passage(at: int, found: list[_Sentence]) -> range:
    """The run of sentences that must be read together with this one."""

    def continues(later: int) -> bool:
        text = found[later].text
        return found[later].place > 0 and bool(_QUALIFIES.match(text) or _BARE_ATTRIBUTION.match(text))

    def depends(later: int) -> bool:
        text = found[later].text
        return found[later].place > 0 and bool(_DEPENDS.match(text) or _DENIES.search(text))

    first, stop = at, at + 1
    while continues(first) or depends(first):
        first -= 1
    while stop < len(found) and continues(stop):
        stop += 1
    return range(first, stop)


def _with_denials(passage: range, found: list[_Sentence], vectors: NDArray, denies: NDArray) -> set[int]:
    """The passage, with a denial that follows it closely; or else with the denial that is most like it."""
    close = range(passage.stop, min(passage.stop + _DENIAL_REACH, len(found)))
    if answers := [at for at in close if denies[at] and found[at].document == found[passage[0]].document]:
        # With all that lies between, or the denial would seem to answer another sentence than it does.
        return set(range(passage.start, _passage(answers[-1], found).stop))
    likeness = (vectors @ vectors[passage].T).max(axis=1) * denies
    is_answered = not denies[passage].any() and likeness.max() > _SAME_SUBJECT
    return {*passage, *(_passage(int(likeness.argmax()), found) if is_answered else ())}
