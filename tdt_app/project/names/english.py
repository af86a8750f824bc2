"""Names in English text: runs of capitalised words, less the titles and ordinary words around them."""

import re
from collections.abc import Iterator

from tdt_app.project.names.gazetteer import ORGANISATION, PERSON, PLACE, Gazetteer


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TITLES = _words(
    """Mr Mrs Ms Dr Sir Dame Lord Lady Prof Professor President Premier Minister Secretary Chancellor Senator Sen Rep
    Representative Congressman Congresswoman Governor Gov Mayor Judge Justice General Gen Colonel Col Lt Sgt Capt
    Captain Admiral Commander Chief Chairman Chairwoman Chair Manager Analyst Economist CEO Director Ambassador
    Spokesman Spokeswoman Spokesperson Speaker Leader King Queen Prince Princess Pope Sheikh Ayatollah Officer Sheriff
    Attorney Commissioner Coach PM MP Rev Democrat Republican Executive President-elect Secretary-General Adviser
    Advisor Det Inspector Counsel"""
)
_ORGANISATIONS = _words(
    """Inc Corp Co Ltd Plc PLC LLC AG SA NV Corporation Company Group Holdings Industries Bank Airlines Airways
    Ministry Department Agency Administration Authority Bureau Office Commission Committee Council Board Court
    Congress Parliament Senate Assembly Party Union Association Federation League Organization Organisation Institute
    University College School Hospital Foundation Fund Army Navy Force Forces Guard Corps Command Police Service
    Services Survey Center Centre News Times Post Press Journal Exchange Club Networks Systems Technologies Motors
    Energy Petroleum Oil Front Movement Church Society Network Media Observatory Program Programme Cooperative Lines
    Ferries Trust Air Bros Gas Bancorp"""
)
_PLACES = _words(
    """City County Province State Region District Oblast Governorate Prefecture Island Islands Isles River Lake Sea
    Ocean Gulf Bay Strait Mount Mountains Valley Peninsula Coast Beach Port Harbour Harbor Airport Square Street Road
    Avenue Park Bridge Base Zone Canal Republic Strip Heights North South East West Northern Southern Eastern Western
    Village Mall Prison Stadium Site Plant New Las Los San Cape Fort"""
)
_THINGS = _words(  # a run that ends in one of these is an event, a law or a product
    """Act Bill Day Week War Games Olympics Cup Bowl Prize Award Awards Treaty Agreement Accord Summit Festival Eve
    Year Index Average Amendment Championship Championships Open Series Show Images Photo Report Plan Time Prix Papers
    Continue Flight"""
)
_CALENDAR = _words(
    """Monday Tuesday Wednesday Thursday Friday Saturday Sunday January February March April May June July August
    September October November December Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec"""
)
_NO_NAMES = _words(
    """TV CEO CFO GDP GNP DNA AM PM GMT UTC ET EST EDT PT PST BST OK AI PC MP MPs ID IPO CPI LNG USD NOTE II III IV
    VIP FAQ COVID Covid SUV GPS ICBM UPDATE Shr Revs Avg Qtly Oper Div British French Dutch Swiss Greek Irish Welsh
    Scottish Spanish Danish Swedish Finnish Polish Turkish Kurdish Thai Czech Filipino Arab Arabs Arabic Jewish Jews
    Muslim Muslims Islamic Islamist Islam Christian Christians Catholic Sunni Shia Shiite Hindu Buddhist Democrat
    Democrats Democratic Republican Republicans Soviet Saudi Afghan German Germans English Latin Hispanic Internet God
    Christmas Olympic Olympics Earth Reuter Inc Corp Co Ltd Eve American Americans Korean Koreans Advertisement Nazi
    Western Norwegian Portuguese Philippine Somali Peruvian Argentine Plc Great"""
)
_FUNCTION_WORDS = _words(
    """The A An In On At By For From To With As But And Or If When While After Before Since Although However Meanwhile
    Yesterday Today This That These Those Both Some Many Most Former Last Now Then So Yet Even Why How What Is Was
    Under Between"""
)
_COUNTS = _words("First Second Third Fourth Two Three Four Five Six Another Every Each No More")
_CAPITAL = "A-ZÀ-ÖØ-ÞĀČĐİŁŞŠŽ"
_WORD = (
    rf"(?:(?:[A-Z]\.){{2,}}|(?:St|Mr|Mrs|Ms|Dr|Gen|Sen|Rep|Gov|Lt|Col|[A-Z])\.|"
    rf"(?:al-|el-)?[{_CAPITAL}][a-zA-Z0-9À-ž]*(?:[-&][a-zA-ZÀ-ž0-9]+|['’][A-Za-z]{{2,}})*)"
)
_LINK = r"(?:of the|of|for|and|&|de|da|del|bin|van der|van|von)"
_RUN = re.compile(rf"(?<![a-zA-Z0-9À-ž@#/.'’-]){_WORD}(?:(?: |\n(?=\S))(?:{_LINK} )?{_WORD}){{0,9}}")
_PARTS = re.compile(r"of the|van der|\S+")
_OPENS_SENTENCE = re.compile(r"""(?:^|[.!?:;"“”‘(\[•|–—-]|\n)['’\s]*$""")
_SAYS = re.compile(r",? (?:said|says|told|added|wrote|who)\b|, \d\d,")
_I = re.compile(r"I(?:['’]\w+)?")
_AT = re.compile(r"\b(?:in|near|across|(?:city|town|village|province|state|region|island) of) $")


def mentions(text: str, known: Gazetteer) -> Iterator[tuple[str, str | None]]:
    """Each name as written, with its kind. That is "" if unclear, and None for what may be no name at all."""
    text = "\n".join(_without_title_case(line, known) for line in text.split("\n"))
    for run in _RUN.finditer(text):
        before = text[max(0, run.start() - 14) : run.start()]
        for place, words in enumerate(_split(_PARTS.findall(run.group()), known)):
            opens = place == 0 and (not run.start() or _OPENS_SENTENCE.search("x" + before) is not None)
            if found := _named(words, opens, known):
                spelling, kind = found
                if kind == "" and " " in spelling and _SAYS.match(text, run.end()):
                    kind = PERSON
                yield spelling, PLACE if kind == "" and place == 0 and _AT.search(before) else kind


def _without_title_case(line: str, known: Gazetteer) -> str:
    """A headline's capitals say nothing, so its ordinary words lose theirs."""
    if len(line) > 160 or len(words := line.split()) < 3 or any(w.islower() and len(w) > 4 for w in words):
        return line
    is_shouted = line.isupper()

    def plain(found: re.Match[str]) -> str:
        word = found.group()
        if (word.isupper() and known.kind(word) is not None) or known.kind(word) == PLACE:
            return word if len(word) < 5 else word.title()
        is_ordinary = is_shouted or any(
            word.lower().removesuffix(end) in known.words for end in ("", "s", "d", "ed", "ing")
        )
        return word.lower() if is_ordinary else word

    return re.sub(r"[A-Z][A-Za-z.]+", plain, line) if sum(w[0].isupper() for w in words) > 0.6 * len(words) else line


def _split(words: list[str], known: Gazetteer) -> Iterator[list[str]]:
    """One run may hold several names: "Russia and Ukraine", "NATO Secretary General Jens Stoltenberg"."""
    if len(words) > 1 and known.kind(" ".join(words)) is None:
        titles = [
            at for at, word in enumerate(words[:-1]) if word.rstrip(".") in _TITLES and words[at + 1][0].isupper()
        ]
        if titles and titles[-1] > 0 and words[-1] not in _ORGANISATIONS | _PLACES:
            office = next(at for at, word in enumerate(words) if word.rstrip(".") in _TITLES)
            if office and known.kind(" ".join(words[:office])) is not None:
                yield words[:office]
            yield from _split(words[titles[-1] :], known)
            return
        for at, word in enumerate(words):
            binds = word != "and" and words[at - 1] in _ORGANISATIONS | _PLACES
            binds |= words[-1] in _ORGANISATIONS and word == "and" and words[at - 1].lower() in known.words
            if (word in ("and", "of", "of the", "for") and not binds) or word in _CALENDAR or _I.fullmatch(word):
                yield from (part for side in (words[:at], words[at + 1 :]) if side for part in _split(side, known))
                return
    yield words


def _named(words: list[str], opens: bool, known: Gazetteer) -> tuple[str, str | None] | None:
    has_title = False
    while len(words) > 1 and known.kind(" ".join(words)) is None:
        first = words[0].rstrip(".")
        is_body = words[-1] in _ORGANISATIONS | _PLACES
        is_plain = opens and first.lower() in known.words and not (is_body and first not in _FUNCTION_WORDS)
        # "Bill Gates said" begins with an ordinary word too, but one word is then all that would be left.
        is_plain &= first in _FUNCTION_WORDS | _COUNTS or len(words) > 2 or known.kind(words[1]) == PLACE
        if not (is_plain or first.islower() or (not is_body and (first in _TITLES or first == "State"))):
            break
        words, has_title, opens = words[1:], first in _TITLES or has_title, False
    if words[0] in ("The", "A") and len(words) > 1 and words[1] != "Hague":
        words = words[1:]
    spelling, last = " ".join(words), words[-1].rstrip(".")
    if (
        len(spelling) < 2
        or spelling in _NO_NAMES
        or spelling in _CALENDAR
        or last in _TITLES
        or _is_people(words, known)
    ):
        return None
    kind = known.kind(spelling)
    if len(words) > 1:
        return (spelling, kind) if kind else _by_shape(words, has_title, known)
    if has_title:
        return spelling, PERSON
    if spelling.isupper():
        is_acronym = 2 < len(last) < 6 and last.isalpha() and last.lower() not in known.words
        return (spelling, kind or ORGANISATION) if kind is not None or is_acronym else None
    is_word = spelling.lower() in known.words or spelling.lower().removesuffix("s") in known.words
    if kind == PLACE and not (is_word and len(spelling) < 5):
        return spelling, kind
    if re.search(r"\d|-[a-z]", spelling) or not 2 < len(spelling) < 16:
        return None
    return spelling, None if (opens or is_word) and (kind is None or (opens and is_word)) else kind or ""


def _by_shape(words: list[str], has_title: bool, known: Gazetteer) -> tuple[str, str] | None:
    spelling, plain = " ".join(words), {word.rstrip(".") for word in words}
    if words[-1] in _THINGS or any(map(str.isdigit, words[-1])) or re.search("-(?:based|led|backed|born)", spelling):
        return None
    if plain & _ORGANISATIONS and words[-1] not in _PLACES:
        return spelling, ORGANISATION
    if words[-1] in _PLACES or (words[0] in _PLACES and not has_title):
        return spelling, PLACE
    if has_title or (words[0] in known.given and len(words) < 4):
        return spelling, PERSON
    ordinary = sum(word.lower().removesuffix("s") in known.words or word.lower() in known.words for word in words)
    if ordinary == len(words) or len(words) > 4 or spelling.isupper() or words[0] in _NO_NAMES:
        return None
    is_other = known.kind(words[0]) is not None or any(word.isupper() and len(word) > 2 for word in words)
    return spelling, "" if is_other or ordinary > 1 or len(words) > 3 else PERSON


def _is_people(words: list[str], known: Gazetteer) -> bool:
    """Whether the words are an adjective of a place, or its people: Russian, North Koreans, Iraqi, Chinese."""
    if words[-1] in _NO_NAMES:
        return words[-1] not in ("Inc", "Corp", "Co", "Ltd", "Plc", "Great")
    found = re.fullmatch(r"(.{3,}?)(?:ian|ean|an|ese|i)s?", words[-1])
    if not found or known.kind(" ".join(words)):
        return False
    stem = " ".join([*words[:-1], found[1]])
    return any(known.kind(stem + end) == PLACE for end in ("", "a", "e", "o", "y", "ia", "ea", "an", "on", "ium"))
