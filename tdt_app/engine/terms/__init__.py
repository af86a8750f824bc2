"""Text to term vectors. Terms are hashed, so there is no vocabulary to fit, store or share between machines."""

from tdt_app.engine.terms.bags import Bags, chunks, count_terms
from tdt_app.engine.terms.characters import fold, spaced
from tdt_app.engine.terms.tokens import COMMON, IN_TITLE, NAME, NUMBER, TERMS, Tokens, tokenise
from tdt_app.engine.terms.weights import Frequencies
from tdt_app.engine.terms.wording import wording

__all__ = [
    "COMMON",
    "IN_TITLE",
    "NAME",
    "NUMBER",
    "TERMS",
    "Bags",
    "Frequencies",
    "Tokens",
    "chunks",
    "count_terms",
    "fold",
    "spaced",
    "tokenise",
    "wording",
]
