"""What each character is to the tokeniser, and which characters count as the same."""

import re
import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel

# Kinds of character. Those from LETTER to DIGIT make up words; UNSPACED scripts are read two characters at a time.
BREAK, LETTER, CAPITAL, DIGIT, UNSPACED, PARTICLE, SYMBOL = range(7)

_TABLE_END = 0x32400  # past the last Han character; anything higher is a break
_LAST_ALPHABET = 0x1E960
_HAN = [(0x3400, 0x4DC0), (0x4E00, 0xA000), (0xF900, 0xFB00)]
_OTHER_UNSPACED = [(0x0E01, 0x0E3B), (0x0E40, 0x0E4F), (0x3005, 0x3008), (0x3041, 0x30FB), (0x30FC, 0x3100)]
_RARE_HAN = (0x20000, _TABLE_END)
_PARTICLES = "的了是在也就都而及这那之着吗呢吧啊把被"
_INVISIBLE = "\u00ad\u200c\u200d\u2060\ufeff"
_IGNORED = re.compile(f"[\u0300-\u036f{_INVISIBLE}]")


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _text(codes: NDArray[np.uint32]) -> str:
    return str(codes.data, "utf-32-le", "surrogatepass")


@cache
def tables() -> tuple[NDArray[np.uint8], NDArray[np.uint32]]:
    """By code point: its kind, and the Simplified character that stands for it."""
    from opencc import OpenCC

    kinds = np.zeros(_TABLE_END, np.uint8)
    categories = np.array(list(map(unicodedata.category, map(chr, range(_LAST_ALPHABET)))), "U2")
    alphabets = kinds[:_LAST_ALPHABET]
    alphabets[np.isin(categories.astype("U1"), ["L", "M"])] = LETTER
    alphabets[categories == "Lu"] = CAPITAL
    alphabets[categories == "Nd"] = DIGIT
    alphabets[categories == "Sc"] = SYMBOL
    kinds[code_points(_INVISIBLE)] = LETTER
    kinds[0xFE00:0xFE10] = BREAK  # variation selectors, which follow emoji
    for start, stop in [*_HAN, *_OTHER_UNSPACED, _RARE_HAN]:
        kinds[start:stop] = UNSPACED

    simplified = np.arange(_TABLE_END, dtype=np.uint32)
    han = np.concatenate([np.arange(start, stop) for start, stop in _HAN])
    converted = OpenCC("t2s").convert(unicodedata.normalize("NFC", " ".join(map(chr, han.tolist()))))
    simplified[han] = code_points(converted)[::2]
    radicals = np.arange(0x2F00, 0x2FD6)  # PDF files often give these for the characters that they look like
    simplified[radicals] = simplified[code_points(unicodedata.normalize("NFKC", _text(radicals.astype(np.uint32))))]
    kinds[radicals] = UNSPACED
    kinds[np.isin(simplified, code_points(_PARTICLES))] = PARTICLE
    return kinds, simplified


def fold(text: str) -> str:
    """The spelling in which alphabetic words are compared: no case, accents or compatibility forms."""
    plain = _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", plain).replace("’", "'")


def simplified(text: str) -> str:
    """The text with Simplified characters for Traditional ones, each in its place."""
    codes, table = code_points(text), tables()[1]
    return _text(np.where(codes < len(table), table.take(codes, mode="clip"), codes))


def spaced(text: str) -> str:
    """Text for a word index: Chinese characters Simplified and set apart, and full-width letters made plain."""
    return text if text.isascii() else _text(_space_apart(code_points(text), *tables()))


@kernel
def _space_apart(codes: NDArray, kinds: NDArray, simplified: NDArray) -> NDArray:
    out = np.empty(3 * len(codes), np.uint32)
    size = 0
    for code in codes:
        if code < len(kinds) and UNSPACED <= kinds[code] <= PARTICLE:
            if size and out[size - 1] != 32:
                out[size] = 32
                size += 1
            out[size], out[size + 1] = simplified[code], 32
            size += 2
        else:
            out[size] = code - 0xFEE0 if 0xFF01 <= code <= 0xFF5E else code
            size += 1
    return out[:size]
