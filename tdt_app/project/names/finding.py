"""The names in one document."""

import re
from collections import Counter
from typing import NamedTuple

from tdt_app.project.names import chinese, english
from tdt_app.project.names.gazetteer import ORGANISATION, PERSON, PLACE, gazetteer

CHARACTERS = 3000  # of a text, in which names are sought
_HAN = re.compile("[一-鿿]{2}")
_COMPANY = re.compile(r",? (?:Inc|Corp|Co|Ltd|Plc|PLC|LLC)\.?$")


class Mention(NamedTuple):
    spelling: str
    meaning: str  # the fuller spelling that it stands for in this document, or itself
    kind: str  # "" if unclear


def is_chinese(spelling: str) -> bool:
    return _HAN.search(spelling) is not None


def mentions(title: str, text: str) -> list[Mention]:
    """Each spelling once. A surname or an acronym stands for the full name that the document gives."""
    known, whole = gazetteer(), f"{title}\n\n{text[:CHARACTERS]}"
    found = [*english.mentions(whole, known), *(chinese.mentions(whole, known) if is_chinese(whole) else ())]
    if len(whole.encode(errors="replace")) > 2 * len(whole):  # in Chinese, most words in capitals are technical terms
        found = [
            (each, kind) for each, kind in found if is_chinese(each) or " " in each or known.kind(each) is not None
        ]
    times, kinds = Counter(spelling for spelling, _ in found), dict[str, str]()
    for spelling, kind in found:
        if kind is not None:
            kinds[spelling] = kinds.get(spelling) or kind
        elif times[spelling] > 1 and is_chinese(spelling):  # a chance run of characters seldom comes twice
            kinds.setdefault(spelling, PERSON)
    short: dict[str, str] = {}
    for spelling, kind in reversed(kinds.items()):
        if len(words := re.split("[ ·]", spelling)) > 1:
            if kind == PERSON:
                short[words[0]] = short[words[-1]] = spelling
            elif kind == ORGANISATION:
                short["".join(word[0] for word in words if word[0].isupper())] = spelling
                if _COMPANY.search(spelling):
                    short[_COMPANY.sub("", spelling)] = short[words[0]] = spelling
    meanings = {each: each if known.kind(each) not in (None, "", PERSON) else short.get(each, each) for each in times}
    return [
        Mention(spelling, _without_legal_form(meaning), kinds[meaning])
        for spelling, meaning in meanings.items()
        if meaning in kinds
    ]


def _without_legal_form(spelling: str) -> str:
    """Shell Plc is Shell, but Japan Inc is not Japan."""
    bare = _COMPANY.sub("", spelling)
    return bare if bare == spelling or (bare and gazetteer().kind(bare) != PLACE) else spelling
