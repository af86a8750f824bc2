"""Make the gazetteer in resources/names/ from CC-CEDICT, with `wordfreq` to say which of two homonyms is meant.

python -m research.names
"""

import lzma
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import rjieba
from wordfreq import get_frequency_dict

from research.cedict import dictionary
from tdt_app.engine.terms import fold
from tdt_app.project.names.gazetteer import FILE

_ENTRY = re.compile(r"^\S+ (\S+) \[([^]]*)\] /(.*)/", re.MULTILINE)
_WORD = r"[A-ZÀ-ÞŁİ][\w'.&-]*"
_NAME = rf"{_WORD}(?: (?:(?:of|the|and|for|de|bin|von|van|da) )*(?:al-|el-)?{_WORD})*"
_OPENING = re.compile(rf"(?:the )?({_NAME})(?: or ({_NAME}))?(.*)")
_DIVISION = r"(?i:province|county|city|district|prefecture|town|township|municipality|(?:\w+ )?autonomous \w+)"
_AFTER_NAME = re.compile(rf"$|,| ?\(| [一-鿿]| {_DIVISION}| in | of ")
_KINDS = {
    "person": r"^ ?\((?:c\. )?-?\d{1,4}(?: BC)?-|^ \((?:\w+ )?(?:sur)?name\)|president|politician|actor|actress|singer",
    "organisation": "company|brand|manufacturer|corporation|Inc|Ltd|Organi[sz]ation|Party|Agency|University"
    "|Bank|Ministry|Council|Commi(?:ssion|ttee)|Association|Union|Group|group|Army|Air(?:lines|ways)"
    "|newspaper|website|Institute|Network|Television|Administration|Bureau|Department|Congress|Court|Fund|Nations"
    "|retailer|football|soccer|White House|Pentagon",
    "place": f"{_DIVISION}|capital|country|(?i:state|island|river|lake|sea|ocean|mountain|region|republic|strait|gulf"
    "|peninsula|territory|port|airport|place name)",
}
_NO_NAME = re.compile(
    r"language|people|person\b|ethnic|dynasty|[Ff]estival|novel|\b(?:War|Day|Games|Cup|Prize|god|goddess|zodiac|planet)\b"
    r"|ism\b|Christmas|Bible|religion|calendar|Sino-|Internet|Koran|Quran|Islam\b|Muslim|Christian|Catholic|Olympic"
)
_NO_CHINESE_NAME = re.compile("(?:[人语文式裔方族奖]|时间|[一二三]号)$|^(?:中[美欧日俄]|周.|星期.|..?月)$")
_FAMOUS = 3e-7  # how frequent a person's Chinese name must be for the surname alone to mean them


class Entry(NamedTuple):
    chinese: str
    reading: str
    senses: list[str]

    @property
    def is_proper(self) -> bool:
        return self.reading[0].isupper()

    @property
    def pinyin(self) -> str:
        return re.sub("[^a-z]", "", self.reading.lower())


def entries() -> list[Entry]:
    return [Entry(word, reading, senses.split("/")) for word, reading, senses in _ENTRY.findall(dictionary())]


def english_of(entry: Entry) -> tuple[str, list[str]]:
    """The kind, if the gloss tells it, and the English spellings with the chief one first."""
    found = [m for sense in entry.senses if (m := _OPENING.match(sense)) and _AFTER_NAME.match(m[3])]
    if not found or _NO_NAME.search(found[0][0][:60]) or entry.senses[0].startswith("surname"):
        return "", []
    lives = [m for m in found if re.match(r" \((?:c\. )?\d{4}-", m[3])]
    chief = lives[-1] if lives and (len(lives) == 1 or lives[0] is not found[0]) else found[0]
    kind = next(
        (kind for kind, cue in _KINDS.items() if re.search(cue, chief[3] if kind == "person" else chief[0])), ""
    )
    spellings = [chief[1], chief[2], *re.findall(r"^ \(([A-Z]{2,6})\)", chief[3])]
    spellings.append(re.sub(r" (?:Inc|Corporation|Corp|Ltd)\.?$", "", chief[1]))
    spellings += [m[1] for m in found if m[1].isupper() or (chief[1].isupper() and " " in m[1])]
    if kind == "place":
        spellings = [
            re.sub(f" {_DIVISION}$", "", each) if entry.chinese[-1] in "省市县区州" else each
            for each in spellings
            if each
        ]
    return kind, [each for each in dict.fromkeys(spellings) if each and len(each) > 1]


def names(every: list[Entry], frequency: dict[str, float]) -> Iterator[list[str]]:
    ordinary = {entry.chinese for entry in every if not entry.is_proper}
    proper = [e for e in every if e.is_proper and len(e.chinese) > 1 and not re.search("[，A-Za-z0-9]", e.chinese)]
    proper = [entry for entry in proper if not _NO_CHINESE_NAME.search(entry.chinese)]
    senses = "/".join(sense for entry in proper for sense in entry.senses)
    places = set(re.findall(rf"(?:capital|city|state|region|province|port|town) (?:of|in) (?:the )?({_NAME})", senses))
    owner: dict[str, str] = {}  # of each English spelling that is only pinyin, which several places may share
    surnames: set[str] = set()
    for entry in sorted(proper, key=lambda entry: -frequency.get(entry.chinese, 0)):
        kind, spellings = english_of(entry)
        if not spellings or (entry.chinese in ordinary and len(entry.chinese) < 3 and entry.chinese != "日本"):
            continue
        if entry.pinyin.startswith(re.sub("[^a-z]", "", fold(spellings[0]))):
            stem = entry.chinese[:2]
            spellings = spellings if owner.setdefault(spellings[0], stem) == stem else []
        elif kind == "person" and frequency.get(entry.chinese, 0) > _FAMOUS:
            surname = spellings[0].split()[-1]
            if surname not in surnames and "-" not in surname:
                surnames.add(surname)
                spellings.append(surname)
        if kind != "person" and (entry.chinese[-1] in "社局报会院部司" or (spellings and spellings[0].isupper())):
            kind = "organisation"
        elif not kind and (places.intersection(spellings) or rjieba.tag(entry.chinese)[0][1] == "ns"):
            kind = "place"
        yield [kind or "name", entry.chinese, *dict.fromkeys(spellings)]


def lines() -> Iterator[list[str]]:
    every, frequency = entries(), get_frequency_dict("zh")
    named = list(names(every, frequency))
    yield from named
    # Words that the tagger takes for names, though the dictionary knows them as something else.
    others = {entry.chinese for entry in every if len(entry.chinese) > 1} - {line[1] for line in named}
    tagged = (
        word for word in others if len(tags := rjieba.tag(word)) == 1 and tags[0][1][:2] in ("nr", "ns", "nt", "nz")
    )
    yield ["words", *sorted(tagged)]
    senses = " ".join(sense for entry in every if not entry.is_proper for sense in entry.senses)
    counts = Counter(re.findall(r"(?<![\w\[|])[a-z]{2,}(?![\w:])", senses))
    english = get_frequency_dict("en")
    yield ["words", *sorted(word for word, count in counts.items() if english.get(word, 0) > 3e-7 / count)]
    yield ["surnames", *sorted({e.chinese for e in every if e.senses[0].startswith("surname") and len(e.chinese) < 3})]
    yield ["given", *sorted({line[2].split()[0] for line in named if line[0] == "person" and len(line) > 2})]
    # A character's reading in names, or else its commonest.
    readings = Counter[tuple[str, str]]()
    for entry in every:
        if len(syllables := re.findall("[a-z]+", entry.reading.lower().replace(":", ""))) == len(entry.chinese):
            readings.update(list(zip(entry.chinese, syllables, strict=True)) * (20 if entry.is_proper else 1))
    usual = dict(pair for pair, count in reversed(readings.most_common()) if count > 1 and not pair[0].isascii())
    yield ["readings", *sorted(character + reading for character, reading in usual.items())]
    # The characters in which foreign names are written.
    foreign = Counter(c for kind, chinese, *spelt in named if kind == "person" and "·" in chinese for c in chinese)
    foreign.update(c for entry in every if entry.senses[0].endswith(" (name)") for c in entry.chinese)
    yield ["foreign", *sorted(character for character, count in foreign.items() if count > 1 and character != "·")]


if __name__ == "__main__":
    FILE.write_bytes(lzma.compress("".join("\t".join(line) + "\n" for line in lines()).encode()))
