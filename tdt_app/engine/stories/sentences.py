"""Where sentences start, in English and Chinese, with or without hard-wrapped lines."""

import re
from itertools import pairwise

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


def sentence_bounds(text: str) -> list[int]:
    """From 0 to the text's length. Each sentence keeps the space that follows it."""
    bounds = [0]
    for start, stop in pairwise(sorted({0, len(text), *(end.end() for end in _END.finditer(text))})):
        bounds += [stop] if stop - start <= _LONGEST else [piece.end() for piece in _PIECE.finditer(text, start, stop)]
    return bounds


def sentences(text: str) -> list[str]:
    """Each on one line."""
    return [line for start, stop in pairwise(sentence_bounds(text)) if (line := " ".join(text[start:stop].split()))]
