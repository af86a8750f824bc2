"""Long documents are judged by their passages (Callan, 1994), and teach from them. docs/methods.md gives the rules."""

from tdt_app.engine.passages.choosing import best_apart
from tdt_app.engine.passages.cutting import LONG, Passages, long_texts, passages_of
from tdt_app.engine.passages.pooling import allowed
from tdt_app.engine.passages.router import PassageRouter

__all__ = ["LONG", "PassageRouter", "Passages", "allowed", "best_apart", "long_texts", "passages_of"]
