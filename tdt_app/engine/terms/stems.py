"""From a word as written to its term. This runs once per distinct spelling, never per token."""

from zlib import crc32

import numpy as np
import Stemmer
from numpy.typing import NDArray

from tdt_app.engine.terms.characters import fold

FUNCTION_WORDS = frozenset(
    """
    a about above after again against all also am among an and another any are aren't as at be because been before
    being below between both but by can can't cannot could couldn't did didn't do does doesn't doing don't down
    during each either else even ever few for from further had hadn't has hasn't have haven't having he he's her here
    hers herself him himself his how however i i'd i'll i'm i've if in into is isn't it it's its itself just let's may
    me might more most much must my myself neither no nor not now of off on once only onto or other others our ours
    ourselves out over own per s said same say says shall she she's should shouldn't since so some still such than
    that that's the their theirs them themselves then there there's these they they're this those though through thus
    to too under until up upon very via was wasn't we we'll we're we've were weren't what what's when where whether
    which while who whom whose why will with within without won't would wouldn't yet you you'll you're you've your
    yours yourself
    """.split()  # noqa: SIM905
)


def stem_hashes(words: list[str]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Each word's hash after folding and stemming, and whether it is a function word.

    The English stemmer knows only Latin suffixes, so other alphabets pass through it unchanged.
    """
    folded = fold("\n".join(words)).replace(",", "").split("\n")
    stems = Stemmer.Stemmer("english", 0).stemWords(folded)
    hashes = np.fromiter(map(crc32, map(str.encode, stems)), np.int64, len(words))
    return hashes, np.fromiter(map(FUNCTION_WORDS.__contains__, folded), bool, len(words))
