"""Where sentences start, in English and Chinese, with or without hard-wrapped lines."""

import re
from itertools import accumulate, pairwise

BULLET = r"(?:[-*•·●■▪◆▶]\s|[•●■▪◆▶【]|\(?\d{1,3}[.)]\s|（?[\d一二三四五六七八九十]{1,3}[、）]|\#{1,6}\s)"
_TITLES = "Mr Ms Dr St Lt Mt Jr Sr No vs Mrs Gen Gov Sen Rep Sgt Col Rev Det Jan Feb Aug Oct Nov Dec Inc Capt Prof Sept"
_NO_TITLE = "".join(rf"(?<!\b{title}\.)" for title in _TITLES.split())
_END = re.compile(
    rf"""
      [。！？][。！？”’」』）]*+\s*
    | [.!?](?<!\b[A-Z]\.){_NO_TITLE}(?<!^\d\.)(?<!^\d\d\.)["”’')\]]*+\s++(?![a-z])
    | \n[^\S\n]*+(?:\n\s*|(?={BULLET}))
    """,
    re.VERBOSE | re.MULTILINE,
)
_LONGEST = 600  # characters; an unpunctuated transcript is cut into pieces instead
_PIECE = re.compile(r".{1,200}\n|.{100,200}\s|.{1,200}", re.DOTALL)
_WHOLE = re.compile(r"(?<!\.\.)[.!?。！？][\"”’')\]」』）]*$")
_LONGEST_QUOTATION = 6  # sentences; past that, its closing mark is taken to be missing


def sentence_bounds(text: str) -> list[int]:
    """From 0 to the text's length. Each sentence keeps the space that follows it."""
    bounds = [0]
    for start, stop in pairwise(_ends(text)):
        bounds += [stop] if stop - start <= _LONGEST else [piece.end() for piece in _PIECE.finditer(text, start, stop)]
    return bounds


def sentences(text: str) -> list[str]:
    """Each on one line."""
    return [line for start, stop in pairwise(sentence_bounds(text)) if (line := " ".join(text[start:stop].split()))]


def whole_sentences(text: str) -> list[str]:
    """Only those that end as a sentence does, however long. A quotation stays in one piece with its speaker."""
    # A line that is much shorter than the longest was not wrapped: it is a title, a byline or a paragraph's end.
    short = int(0.6 * max(map(len, text.split("\n"))))
    text = re.sub(rf"(?m)^.{{0,{short}}}(?<![,，、:：;；])\n(?![a-z])", "\\g<0>\n", text)
    pieces = [text[start:stop] for start, stop in pairwise(_ends(text))]
    found, at = [], 0
    while at < len(pieces):
        runs = enumerate(accumulate(pieces[at : at + _LONGEST_QUOTATION]), 1)
        length, run = next(((length, run) for length, run in runs if not _is_quoting(run)), (1, ""))
        if _WHOLE.search(run := " ".join(run.split())):
            found.append(run)
        at += length
    return found


def _ends(text: str) -> list[int]:
    return sorted({0, len(text), *(end.end() for end in _END.finditer(text))})


def _is_quoting(text: str) -> bool:
    return text.count('"') % 2 == 1 or text.count("“") > text.count("”") or text.count("「") > text.count("」")
