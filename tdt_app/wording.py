"""Whether two texts say the same: word for word, apart from layout, headlines, datelines and credits.

One verdict covers such copies, so anything else counts as a text's own: one word can turn a claim into its denial.
"""

import re
import unicodedata
from hashlib import sha256

_NAME = r"[A-Z][\w.&'-]*"
_CREDITS = re.compile(
    rf"""
      \A\s*(?:{_NAME}[ ,]*|\d+[ ,]*|\([^()\n]{{1,30}}\)[ ]*){{1,8}}+[-–—]+[ ]     # LONDON, March 4 (Reuters) -
    | \A[^\n。]{{0,24}}?(?:日电|日讯|报讯|社讯|网讯|日電|日訊|報訊)
    | \((?:Reuters|AP|AFP|UPI|dpa|Xinhua|Bloomberg|完)\) | \b(?i:reuters?|ends)\W*\Z
    | ^By[ ]{_NAME}(?:,?[ ](?:and[ ])?{_NAME}){{0,8}}$
    | \b(?:Additional[ ]r|R)eporting[ ]by[^\n)]{{0,200}} | \b(?:Edit|Writ)(?:ing|ed|ten)[ ]by(?:[ ]{_NAME}){{1,4}}
    | (?:©|\bCopyright\b)[^\n.]{{0,60}} | \bAll[ ][Rr]ights[ ][Rr]eserved | \bSource:(?:[ ]{_NAME}){{1,4}}
    | [(【][^()【】\n]{{0,10}}(?:记者|記者|编辑|編輯|来源|來源|作者)[^()【】\n]{{0,30}}[)】]
    | (?:责任编辑|責任編輯|责编|编辑|編輯|来源|來源|作者|记者|記者):[ ]?\w{{1,12}}
    """,
    re.VERBOSE | re.MULTILINE,
)
_WORD = re.compile(r"\w+|[$€£¥%+?]|[-.](?=\d)")
_BODY_CHARACTERS = 100  # of a text whose title is only a headline, which each outlet writes for itself


def wording_digest(title: str, text: str) -> int:
    """A hash that is equal for texts that differ only in layout, headline, dateline or credits."""
    body = _words(text)
    words = body if len(body.encode(errors="replace")) >= _BODY_CHARACTERS else f"{_words(title)}\n{body}"
    return int.from_bytes(sha256(words.encode(errors="replace")).digest()[:8], signed=True)


def _words(text: str) -> str:
    return "".join(_WORD.findall(_CREDITS.sub(" ", unicodedata.normalize("NFKC", text)).casefold()))
