"""Text to term vectors. Terms are hashed, so there is no vocabulary to fit, store or share between machines."""

from tdt_app.engine.terms.bags import CHINESE, ENGLISH, LANGUAGES, Bags, chunks, count_terms, languages
from tdt_app.engine.terms.characters import fold, spaced
from tdt_app.engine.terms.tokens import COMMON, HAN, IN_TITLE, NAME, NUMBER, TERMS, Tokens, tokenise
from tdt_app.engine.terms.weights import Frequencies
from tdt_app.engine.terms.wording import wording

__all__ = [
    "CHINESE",
    "COMMON",
    "ENGLISH",
    "HAN",
    "IN_TITLE",
    "LANGUAGES",
    "NAME",
    "NUMBER",
    "TERMS",
    "Bags",
    "Frequencies",
    "Tokens",
    "chunks",
    "count_terms",
    "fold",
    "languages",
    "spaced",
    "tokenise",
    "wording",
]
