"""The one tokeniser: alphabetic words, numbers, and pairs of Chinese characters, each hashed to a term."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.compiled import kernel
from tdt_app.engine.terms.characters import CAPITAL, DIGIT, LETTER, PARTICLE, SYMBOL, UNSPACED, code_points, tables
from tdt_app.engine.terms.stems import stem_hashes

_TERM_BITS = 21
TERMS = 1 << _TERM_BITS

# Flags of a token.
COMMON = 1  # a function word, or a Chinese pair with a particle
NAME = 2  # capitalised inside a sentence, and not in capitals throughout
NUMBER = 4
IN_TITLE = 8  # set when tokens are counted into bags
HAN = 16  # of Chinese, or of another script that is written without spaces

_LONG_NUMBER = 5  # a run of this many digits also yields a term for its length: a telephone number, a code
_MAX_WORD = 64  # longer runs are encoded data, not words

# Spellings seen before. An entry is one machine word (the spelling's hash, COMMON, the term), so threads share
# the table with no lock; a lost entry is only worked out again.
_SLOTS = 1 << 20
_TAG_SHIFT = _TERM_BITS + 1
_known = np.zeros(_SLOTS, np.int64)


class Tokens(NamedTuple):
    """The tokens of several texts, in order. Those of text i are `bounds[i]:bounds[i + 1]`."""

    terms: NDArray[np.int32]
    flags: NDArray[np.uint8]
    starts: NDArray[np.int32]  # positions in the token's own text
    stops: NDArray[np.int32]
    bounds: NDArray[np.int64]


def tokenise(texts: Sequence[str]) -> Tokens:
    joined = "\0".join(texts) + "\0\0"  # the scan may look two characters ahead
    offsets = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1, out=offsets[1:])
    *columns, unknown, spellings = _scan(code_points(joined), offsets, *tables(), _known)
    tokens = Tokens(*columns)
    if len(unknown):
        distinct, first, which = np.unique(spellings, return_index=True, return_inverse=True)
        examples = unknown[first]
        base = offsets[np.searchsorted(tokens.bounds, examples, "right") - 1]
        spans = map(slice, (base + tokens.starts[examples]).tolist(), (base + tokens.stops[examples]).tolist())
        hashes, common = stem_hashes(list(map(joined.__getitem__, spans)))
        terms = hashes % TERMS
        _known[distinct % _SLOTS] = (distinct >> _TAG_SHIFT << _TAG_SHIFT) | (common << _TERM_BITS) | terms
        tokens.terms[unknown] = terms[which]
        tokens.flags[unknown] |= common[which]
    return tokens


@kernel
def _mix(value: int | np.int64) -> np.int64:
    value = (value ^ (value >> 31)) * 0x2545F4914F6CDD1D
    return np.int64(value ^ (value >> 29)) & 0x7FFFFFFFFFFFFFFF


@kernel
def _scan(codes: NDArray, offsets: NDArray, kinds: NDArray, simplified: NDArray, known: NDArray) -> tuple:
    """The columns of `Tokens`, then the tokens whose spelling is not in `known`, and those spellings' hashes."""
    room = len(codes)
    terms, flags = np.empty(room, np.int32), np.empty(room, np.uint8)
    starts, stops = np.empty(room, np.int32), np.empty(room, np.int32)
    unknown, spellings = np.empty(room // 2 + 1, np.int64), np.empty(room // 2 + 1, np.int64)
    bounds = np.zeros(len(offsets), np.int64)
    last_code = np.uint32(len(kinds) - 1)
    size = missing = 0

    def kind_at(position: int) -> int:
        code = codes[np.uint64(position)]
        return kinds[code] if code <= last_code else 0

    for text in range(len(offsets) - 1):
        at, end = offsets[text], offsets[text + 1] - 1
        base, sentence_begun = at, False
        while at < end:
            kind, start = kind_at(at), at
            at += 1
            if LETTER <= kind <= DIGIT:
                spelling, previous = np.int64(codes[start]), kind
                while True:
                    code, this = codes[np.uint64(at)], kind_at(at)
                    if not LETTER <= this <= DIGIT:
                        if code == 32:
                            break
                        following = kind_at(at + 1)
                        in_number = (code == 46 or code == 44) and previous == DIGIT and following == DIGIT
                        in_initials = code == 46 and previous == following == CAPITAL and (at - start) % 2 == 1
                        in_initials = in_initials and (at - start == 1 or codes[at - 2] == 46)
                        in_word = (code == 39 or code == 0x2019) and previous != DIGIT and LETTER <= following < DIGIT
                        if not (in_number or in_word or (in_initials and kind_at(at + 2) != LETTER)):
                            break
                    spelling, previous = (spelling * 0x100000001B3) ^ code, this
                    at += 1
                if at - start > _MAX_WORD:
                    continue
                spelling = _mix(spelling)
                flag = NUMBER if kind == DIGIT else 0
                if kind == CAPITAL and sentence_begun and previous == LETTER:
                    flag = NAME
                entry = known[spelling & (_SLOTS - 1)]
                if entry >> _TAG_SHIFT == spelling >> _TAG_SHIFT:
                    flag |= (entry >> _TERM_BITS) & COMMON
                else:
                    unknown[missing], spellings[missing] = size, spelling
                    missing += 1
                terms[size], flags[size] = entry & (TERMS - 1), flag
                starts[size], stops[size] = start - base, at - base
                size += 1
                sentence_begun = True
                if kind == DIGIT and at - start >= _LONG_NUMBER:
                    digits = 0
                    while kind_at(start + digits) == DIGIT:
                        digits += 1
                    if digits >= _LONG_NUMBER:
                        terms[size], flags[size] = _mix(-digits) & (TERMS - 1), NUMBER | COMMON
                        starts[size], stops[size] = start - base, at - base
                        size += 1
            elif UNSPACED <= kind <= PARTICLE:
                first, left = size, start
                while True:
                    right = at  # a single line end does not part two characters: printed text wraps anywhere
                    right += codes[right] == 13
                    right += codes[right] == 10
                    if not UNSPACED <= kind_at(right) <= PARTICLE:
                        break
                    terms[size] = _mix((np.int64(simplified[codes[left]]) << 21) | simplified[codes[right]]) % TERMS
                    flags[size] = HAN | (kind_at(left) == PARTICLE or kind_at(right) == PARTICLE)
                    starts[size], stops[size] = left - base, right + 1 - base
                    size += 1
                    left, at = right, right + 1
                if size == first:
                    terms[size] = _mix(np.int64(simplified[codes[start]])) % TERMS
                    flags[size] = HAN | (kind == PARTICLE)
                    starts[size], stops[size] = start - base, at - base
                    size += 1
                sentence_begun = True
            elif kind == SYMBOL:
                terms[size], flags[size] = _mix(np.int64(codes[start])) % TERMS, COMMON
                starts[size], stops[size] = start - base, at - base
                size += 1
            elif codes[start] == 46 or codes[start] == 33 or codes[start] == 63 or codes[start] == 34:
                sentence_begun = False
        bounds[text + 1] = size
    return terms[:size], flags[:size], starts[:size], stops[:size], bounds, unknown[:missing], spellings[:missing]
