"""Names in Chinese text: the tagger's guesses, checked against the gazetteer and the shapes that names have."""

import re
from collections.abc import Iterator

from tdt_app.document import well_formed
from tdt_app.engine.terms.characters import simplified
from tdt_app.project.names.gazetteer import ORGANISATION, PERSON, PLACE, Gazetteer

_MOST_WORDS = 5  # in one name
_LINKS = "和与同向从因"  # the tagger joins these to a name that it does not know
_ORGANISATION = re.compile(
    r".{2,}(?:公司|集团|银行|大学|学院|医院|委员会|协会|俱乐部|研究院|研究所|法院|检察院|交易所|组织|联盟|工会|政府|日报|[部局厅委党社])"
)
_ENDINGS = frozenset(
    {
        "公司",
        "有限公司",
        "集团",
        "银行",
        "大学",
        "学院",
        "医院",
        "委员会",
        "协会",
        "俱乐部",
        "研究院",
        "研究所",
        "法院",
        "交易所",
        "工会",
    }
)
_PLACE = re.compile(r".{2,}[省市县区州镇村岛港湾河江湖山海]")
_OFFICE = re.compile(
    r"(?:总统|总理|主席|首相|[部局市省县院校队所事]长|书记|发言人|教授|记者|经理|主任|先生|女士|教练|演员|歌手|球员|专家|律师|医生|航天员)$"
)
_SAYS = re.compile("说|表示|称|认为|指出|介绍|告诉|强调|透露|回应|宣布|先生|女士|教授")


def mentions(text: str, known: Gazetteer) -> Iterator[tuple[str, str | None]]:
    """Each name in Simplified characters, with its kind. That is "" if unclear, and None for a mere candidate."""
    import rjieba

    tagged = []
    for word, tag in rjieba.tag(simplified(well_formed(text))):
        is_glued = tag == "nr" and word[0] in _LINKS and len(word) > 2 and word not in known.chief
        tagged += [(word[0], "p"), (word[1:], tag)] if is_glued else [(word, tag)]
    words = [word for word, _ in tagged]
    at = 0
    while at < len(words):
        word, tag = tagged[at]
        length = 1
        is_candidate = tag[:2] in ("nr", "ns", "nt", "nz") or word in known.chief
        is_candidate = is_candidate or (len(pair := "".join(words[at : at + 2])) > 3 and pair in known.chief)
        if (is_candidate or word in known.surnames or word in known.foreign) and not word.isascii():
            length, kind = _longest(words[at : at + _MOST_WORDS + 1], tagged, at, known)
            if length:
                yield "".join(words[at : at + length]), kind
        at += max(length, 1)


def _longest(words: list[str], tagged: list[tuple[str, str]], at: int, known: Gazetteer) -> tuple[int, str | None]:
    """How many of these words, from the first, make a name, and its kind."""
    import rjieba

    tag = tagged[at][1]
    for length in range(min(_MOST_WORDS, len(words)), 0, -1):
        name, parts = "".join(words[:length]), tagged[at : at + length]
        if len(name) < 2 or (length == 1 and name in known.words):
            continue
        if name in known.chief and (length == 1 or len(name) > 2):
            return length, known.kinds[known.chief[name]] or {"ns": PLACE, "nt": ORGANISATION}.get(tag, "")
        if (
            length > 1
            and words[length - 1] in _ENDINGS
            and tag[:2] in ("nr", "ns", "nz")
            and words[0] not in known.words
        ):
            is_bare = length == 2 and known.kind(words[0]) == PLACE and words[1] in ("公司", "医院", "法院")
            if not is_bare and all(each[0] in "njb" and len(word) > 1 for word, each in parts):
                return length, ORGANISATION
        if length == 1 and (tag == "nt" or name[-1] in "委局") and _ORGANISATION.fullmatch(name):
            return 1, ORGANISATION
        if length == 1 and tag == "ns" and _PLACE.fullmatch(name) and not name.endswith("地区"):
            return 1, PLACE
        is_pieces = all(
            (each[:2] in ("nr", "ns", "nz") or len(word) == 1) and word not in known.words for word, each in parts
        )
        if not (is_pieces and any(each[:2] == "nr" for _, each in parts)) or any(
            known.kind(w) == PLACE for w, _ in parts
        ):
            continue
        is_cued = bool(at and _OFFICE.search(tagged[at - 1][0])) or bool(_SAYS.match("".join(words[length:])))
        if (
            len(name) > 2
            and name[-1] != "·"
            and name[0] not in "因当不大都通"
            and all(c in known.foreign or c == "·" for c in name)
        ):
            return length, PERSON if is_cued or "·" in name else ""
        if len(name) < 4 and name[0] in known.surnames and all(each[0] in "nx" for _, each in parts) and name.isalpha():
            if not is_cued and len(name) == 3 and (rjieba.has_word(name[1:]) or rjieba.has_word(name[:2])):
                continue  # an ordinary word, with a character before or after it
            if name.endswith(("先生", "女士", "某")):
                break
            is_whole = length == 1 and len(name) == 3 and rjieba.has_word(name)
            return length, PERSON if is_cued or is_whole else None
    return 0, None
