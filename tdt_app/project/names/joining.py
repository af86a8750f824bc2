"""Which spellings are one name: by the gazetteer, by surname, by sound, and last by the analyst's word."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from tdt_app.project.names.finding import Mention, is_chinese
from tdt_app.project.names.gazetteer import PERSON, gazetteer, key

_DOMINANT = 0.8  # the share of a surname's bearers that one must have for the surname alone to mean them
_LEAST_SOUNDS = 4  # consonants that two spellings must share to be taken for a transliteration
_CONSONANTS = str.maketrans("bdgcqvwrzjx", "ptkkkfflsss", "aeiouy")
_VOWELS = {"a": "a", "e": "(?:e|i|ai)", "i": "e?i", "y": "e?i", "o": "a?[oe]", "u": "[uoa]"}  # as pinyin renders them
_BARE_CONSONANTS = "bu|pu|fu|mu|si|zi|ci|shi|qi|ji|xi|ke|ge|de|te|le|he|er|en"  # syllables that stand for no vowel


@dataclass
class Choices:
    """What the analyst has said of names, as spellings."""

    joined: list[list[str]] = field(default_factory=list)
    parted: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)  # no names at all


class Identities:
    """Gives each of some mentions a key, which is the same for all the spellings of one name."""

    def __init__(self, mentions: Iterable[Mention], choices: Choices) -> None:
        self._known, self._parted = gazetteer(), set(map(key, choices.parted))
        self._into: dict[str, str] = {}
        counts = Counter[tuple[str, str]]()
        for (meaning, kind), count in Counter(mention[1:] for mention in mentions).items():
            counts[self._chief(meaning), kind] += count
        self._join_surnames(counts)
        self._join_by_sound({name for name, _ in counts})
        for first, *others in choices.joined:
            for other in others:
                self._join(self.of(other), self.of(first))
        self.hidden = set(map(self.of, choices.hidden))

    def of(self, spelling: str, meaning: str = "") -> str:
        return self._root(f"={key(spelling)}" if key(spelling) in self._parted else self._chief(meaning or spelling))

    def _chief(self, spelling: str) -> str:
        return self._known.chief.get(key(spelling), key(spelling))

    def _root(self, name: str) -> str:
        while name in self._into:
            name = self._into[name]
        return name

    def _join(self, name: str, into: str) -> None:
        if (name := self._root(name)) != (into := self._root(into)):
            self._into[name] = into

    def _join_surnames(self, counts: Counter[tuple[str, str]]) -> None:
        bearers: dict[str, Counter[str]] = defaultdict(Counter)
        for (name, kind), count in counts.items():
            if kind == PERSON and len(words := re.split("[ ·]", name)) > 1:
                bearers[self._chief(words[-1])][name] += count
        for surname, names in bearers.items():
            ((name, count),) = names.most_common(1)
            is_open = " " not in surname and self._known.kinds.get(surname, "") in ("", PERSON)
            # One stray "Equifax Twitter" must not take over every "Twitter".
            if is_open and count >= max(_DOMINANT * names.total(), (counts[surname, ""] + counts[surname, PERSON]) / 4):
                self._join(surname, name)

    def _join_by_sound(self, names: set[str]) -> None:
        """A Chinese name that the gazetteer lacks joins the one English name that is its pinyin, or sounds like it."""
        english: dict[str, set[str]] = defaultdict(set)
        chinese: dict[str, set[str]] = defaultdict(set)
        for name in sorted(names - self._known.chief.keys()):
            if not is_chinese(name):
                *given, last = name.split() or [name]
                forms, side = [name.replace(" ", ""), last + "".join(given), _sounds(last)], english
            else:
                syllables = [self._known.readings.get(character, "?") for character in name.split("·")[-1]]
                is_foreign = self._known.foreign.issuperset(name.replace("·", ""))
                forms, side = ["".join(syllables), _sounds(" ".join(syllables)) if is_foreign else ""], chinese
            for form in filter(None, forms):
                side[form].add(self._root(name))
        for form in sorted(english.keys() & chinese.keys()):
            if len(english[form]) == len(chinese[form]) == 1 and self._may_be_one(*chinese[form], *english[form]):
                self._join(*chinese[form], *english[form])

    def _may_be_one(self, chinese: str, english: str) -> bool:
        """Their first vowels must agree, as must the initials of first names: Sarah Sanders is not 伯尼·桑德斯."""
        syllables = [self._known.readings.get(character, "?") for character in chinese.split("·")[-1]]
        *given, last = english.split() or [english]
        is_pinyin = "".join(syllables) in ("".join([*given, last]), "".join([last, *given]))
        if not (is_pinyin or _vowels_agree(last, syllables)):
            return False
        if "·" not in chinese or " " not in english:
            return True
        initials = (each[0].translate(_CONSONANTS) for each in (self._known.readings.get(chinese[0], "?"), english))
        return len(set(initials) - {""}) < 2


def _sounds(spelling: str) -> str:
    """The consonants that survive transliteration, in classes: Peskov and "pei si ke fu" both give "~pskf"."""
    plain = re.sub(
        r"\ber\b|[lr](?![aeiouy])|(?<=n)g|(?<=[bdgtsz])h| ", "", spelling.replace("ch", "s").replace("kh", "h")
    )
    sounds = re.sub(r"(.)\1", r"\1", plain.replace("ph", "f")).translate(_CONSONANTS)
    return f"~{sounds}" if len(sounds) >= _LEAST_SOUNDS else ""


def _vowels_agree(english: str, syllables: list[str]) -> bool:
    """Whether the pinyin renders the first vowel. Masters and "mei sai de si" share only their consonants."""
    vowel = next((_VOWELS[letter] for letter in english if letter in _VOWELS), "")
    return re.match(f"(?:(?:{_BARE_CONSONANTS}) )*[^aeo ]*{vowel}", " ".join(syllables)) is not None
