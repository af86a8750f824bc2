"""What is known of names before any document is read. resources/names/README.md gives the source and the format."""

import lzma
from dataclasses import dataclass, field
from functools import cache

from tdt_app.engine.terms import fold
from tdt_app.resources import RESOURCES

FILE = RESOURCES / "names" / "names.tsv.xz"
PERSON, ORGANISATION, PLACE = KINDS = ("person", "organisation", "place")

# What the news calls these, where the dictionary differs or is silent.
_USUAL = """
place 美国|United States|US|USA|United States of America|America
place 英国|United Kingdom|UK|Britain|Great Britain
place 朝鲜|North Korea|DPRK
place 韩国|South Korea
place 加沙地带|Gaza|Gaza Strip
place 阿联酋|United Arab Emirates|UAE
place 沙特|Saudi Arabia
place 纽约|New York|New York City
place 华盛顿|Washington|Washington DC
place 约旦河西岸|West Bank
place 欧洲|Europe
place 苏联|Soviet Union|USSR
organisation 联合国|United Nations|UN
organisation 安理会|Security Council|UN Security Council|United Nations Security Council
organisation 联合国安理会|Security Council
organisation 欧盟|European Union|EU
organisation 北约|NATO|Nato|North Atlantic Treaty Organization
organisation 欧佩克|OPEC|Opec
organisation 美国国家航空航天局|NASA|Nasa
organisation 美国宇航局|NASA
organisation 美国航天局|NASA
organisation 美联储|Federal Reserve|Fed
organisation 伊斯兰国|Islamic State|ISIS|ISIL|Isis
organisation 塔利班|Taliban
organisation 美联社|Associated Press|AP
organisation 央视|CCTV|China Central Television
organisation 路透社|Reuters
organisation 克里姆林宫|Kremlin
person 泽连斯基|Volodymyr Zelensky|Zelensky|Zelenskyy|Volodymyr Zelenskyy
"""


def key(spelling: str) -> str:
    """The form in which spellings are compared. An acronym keeps its capitals: the WHO is not "Who"."""
    plain = spelling.replace(".", "")
    return plain if plain.isupper() and len(plain) < 6 else fold(plain).replace("-", " ").removeprefix("the ")


@dataclass
class Gazetteer:
    chief: dict[str, str] = field(default_factory=dict)  # from a spelling's key to that of the name's chief spelling
    spellings: dict[str, list[str]] = field(default_factory=dict)  # by the chief key, the usual ones first
    kinds: dict[str, str] = field(default_factory=dict)  # by the chief key; "" where it is not known
    words: set[str] = field(default_factory=set)  # ordinary ones, which capitals or the tagger may pass off as names
    surnames: set[str] = field(default_factory=set)  # Chinese
    given: set[str] = field(default_factory=set)  # the first words of people's names in English
    foreign: set[str] = field(default_factory=set)  # the characters in which foreign names are written
    readings: dict[str, str] = field(default_factory=dict)  # each character's pinyin

    def kind(self, spelling: str) -> str | None:
        """None for a spelling that is not known."""
        return self.kinds.get(self.chief.get(key(spelling), ""))

    def add(self, kind: str, chinese: str, *english: str) -> None:
        first = key(english[0] if english else chinese)
        chief = self.chief.get(first, first)
        self.kinds[chief] = self.kinds.get(chief) or (kind if kind in KINDS else "")
        for spelling in (*english, chinese):
            if (spelt := key(spelling)) not in self.chief:
                self.chief[spelt] = chief
                self.spellings.setdefault(chief, []).append(spelling)


@cache
def gazetteer() -> Gazetteer:
    known = Gazetteer()
    for line in _USUAL.strip().splitlines():
        known.add(*line.replace(" ", "|", 1).split("|"))
    for line in lzma.decompress(FILE.read_bytes()).decode().splitlines():
        kind, *fields = line.split("\t")
        if kind == "readings":
            known.readings = {each[0]: each[1:] for each in fields}
        elif kind in ("words", "surnames", "given", "foreign"):
            getattr(known, kind).update(fields)
        else:
            known.add(kind, *fields)
    return known
