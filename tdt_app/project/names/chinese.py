"""Names in Chinese text: the tagger's guesses, checked against the gazetteer and the shapes that names have."""

import re
from collections.abc import Iterator
from itertools import groupby

from tdt_app.document import well_formed
from tdt_app.engine.terms.characters import simplified
from tdt_app.project.names.gazetteer import ORGANISATION, PERSON, PLACE, Gazetteer

Tagged = list[tuple[str, str]]  # words, each with the tagger's part of speech

_MOST_WORDS = 5  # in one name
_PROPER = ("nr", "ns", "nt", "nz")  # the tags of people, places, organisations and other names begin so
_LINKS = "和与同向从因"  # the tagger joins these to a name that it does not know
_NO_START = "因当不都通大"  # found in foreign names, but far more often before one
_NO_NAMES = ("日电", "大桥")  # the dictionary has them as names, but in news they are a dateline and any bridge
_BODY = "公司|集团|银行|大学|学院|医院|委员会|协会|俱乐部|研究院|研究所|法院|交易所|工会"
_ENDING = re.compile(f"有限公司|{_BODY}")
_ORGANISATION = re.compile(f".{{2,}}(?:{_BODY}|检察院|组织|联盟|政府|日报|[部局厅委党社])")
_PLACE = re.compile(r".{2,}(?:[省市县州镇村岛港湾河江湖山海]|(?<!地)区)")
_OFFICE = re.compile(
    "(?:总统|总理|主席|首相|[部局市省县院校队所事]长|书记|发言人|教授|记者|经理|主任|先生|女士|教练|演员|歌手|球员|专家"
    "|律师|医生|航天员|负责人)$"
)
_SAYS = re.compile("说|表示|称|认为|指出|介绍|告诉|强调|透露|回应|宣布|先生|女士|教授")


def mentions(text: str, known: Gazetteer) -> Iterator[tuple[str, str | None]]:
    """Each name in Simplified characters, with its kind. That is "" if unclear, and None for a mere candidate."""
    tagged, at = _tagged(text, known), 0
    while at < len(tagged):
        (word, tag), length = tagged[at], 0
        pair = "".join(word for word, _ in tagged[at : at + 2])
        is_known = word in known.chief or (len(pair) > 3 and pair in known.chief)
        if tag == "dotted":
            yield word, known.kind(word) or PERSON
        elif not word.isascii() and (tag[:2] in _PROPER or is_known or word in known.surnames or word in known.foreign):
            length, kind = _longest(tagged[at : at + _MOST_WORDS + 1], tagged[at - 1][0] if at else "", known)
            if length:
                yield "".join(word for word, _ in tagged[at : at + length]), kind
        at += max(length, 1)


def _tagged(text: str, known: Gazetteer) -> Tagged:
    """With a foreign name that has a dot in it, which the tagger cuts to pieces, as one word tagged "dotted"."""
    import rjieba

    def is_piece(entry: tuple[str, str]) -> bool:
        word, tag = entry
        is_foreign = known.foreign.issuperset(word) and word not in _NO_START and (len(word) == 1 or tag[:2] in _PROPER)
        return word == "·" or is_foreign or (tag[:2] == "nr" and word not in known.words) or known.kind(word) == PERSON

    tagged = []
    for word, tag in rjieba.tag(simplified(well_formed(text))):
        is_glued = tag == "nr" and word[0] in _LINKS and len(word) > 2 and word not in known.chief
        tagged += [(word[0], "p"), (word[1:], tag)] if is_glued else [(word, tag)]
    if "·" not in text:
        return tagged
    joined: Tagged = []
    for are_pieces, entries in groupby(tagged, is_piece):
        run = list(entries)
        name = "".join(word for word, _ in run).strip("·")
        joined += [(name, "dotted")] if are_pieces and "·" in name and len(name) < 25 else run
    return joined


def _longest(tagged: Tagged, before: str, known: Gazetteer) -> tuple[int, str | None]:
    """How many of these words, from the first, make a name, and its kind."""
    for length in range(min(_MOST_WORDS, len(tagged)), 0, -1):
        parts, after = tagged[:length], "".join(word for word, _ in tagged[length:])
        name = "".join(word for word, _ in parts)
        if len(name) < 2 or (length == 1 and name in known.words) or name in _NO_NAMES:
            continue
        if name in known.chief and (length == 1 or len(name) > 2):
            return length, known.kinds[known.chief[name]] or {"ns": PLACE, "nt": ORGANISATION}.get(parts[0][1], "")
        if _is_organisation(parts, known):
            return length, ORGANISATION
        if length == 1 and parts[0][1] == "ns" and _PLACE.fullmatch(name):
            return 1, PLACE
        if _may_be_person(parts, known):
            is_cued = bool(_OFFICE.search(before) or _SAYS.match(after))
            if len(name) > 2 and name[0] not in _NO_START and known.foreign.issuperset(name):
                return length, PERSON if is_cued else ""
            if _has_a_surname(name, parts, is_cued, known):
                return length, PERSON if is_cued or (length == 1 and len(name) == 3 and _is_word(name)) else None
    return 0, None


def _is_organisation(parts: Tagged, known: Gazetteer) -> bool:
    (first, tag), (last, _) = parts[0], parts[-1]
    if len(parts) == 1:
        return (tag == "nt" or first[-1] in "委局") and _ORGANISATION.fullmatch(first) is not None
    is_any_of_a_place = len(parts) == 2 and known.kind(first) == PLACE and last in ("公司", "医院", "法院")
    are_nouns = all(each[0] in "njb" and len(word) > 1 for word, each in parts)
    is_named = tag[:2] in _PROPER and first not in known.words
    return is_named and are_nouns and not is_any_of_a_place and _ENDING.fullmatch(last) is not None


def _may_be_person(parts: Tagged, known: Gazetteer) -> bool:
    return any(tag[:2] == "nr" for _, tag in parts) and all(
        (tag[:2] in _PROPER or len(word) == 1) and word not in known.words and known.kind(word) != PLACE
        for word, tag in parts
    )


def _has_a_surname(name: str, parts: Tagged, is_cued: bool, known: Gazetteer) -> bool:
    """A surname and one or two characters. Without a cue, not an ordinary word with a character beside it."""
    is_shaped = len(name) < 4 and name[0] in known.surnames and name.isalpha() and all(t[0] in "nx" for _, t in parts)
    if not is_shaped or name.endswith(("先生", "女士", "某")):
        return False
    return is_cued or len(name) == 2 or not (_is_word(name[1:]) or _is_word(name[:2]))


def _is_word(text: str) -> bool:
    import rjieba

    return rjieba.has_word(text)
