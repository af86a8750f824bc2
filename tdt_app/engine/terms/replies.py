"""A reply is about its own words more than about what it quotes. docs/mail.md gives the rule and its measurement."""

import re
from collections.abc import Sequence

from tdt_app.quotes import body_length, outside, quoted_spans

_REPLY = re.compile(r"\0(?:\[[^\]\0]{0,40}\] ?)?(?:R[Ee]|re|A[Ww]|S[Vv]|[回答][复覆])(?:\[\d+\])? ?[:：]")
_HEADER_LINE = re.compile(r"^(?:[^\n:：]{2,12}[:：] ?.*|.*[:：]|[-_ ]{3}.*)$", re.MULTILINE)
_OWN_WEIGHT = 3
_SHORTEST_OWN = 300  # characters; a reply that says less than this keeps as much of its quotation as one that says this
# How much of the quoted text counts, in lengths of the reply's own.
_APPENDED_LENGTH, _ANSWERED_LENGTH = 0.5, 4


def weighted(titles: Sequence[str], texts: Sequence[str]) -> Sequence[str]:
    """The texts as they are to be counted. Only a subject marks a reply, so no other text is searched for quotes."""
    if not _REPLY.search("\0" + "\0".join(titles)):
        return texts
    return [
        _reply(title, text) if _REPLY.match(f"\0{title}") else text for title, text in zip(titles, texts, strict=True)
    ]


def _reply(title: str, text: str) -> str:
    """A mail program appends the whole history, whereas a writer who answers below a quotation has chosen it."""
    if not (spans := quoted_spans(title, text)):
        return text
    end = body_length(text)
    quoted_length = sum([stop - start for start, stop in spans])
    length = max(end - quoted_length, _SHORTEST_OWN)
    is_appended = 2 * spans[0][0] > end - quoted_length  # It says more above the quotations than among and below them.
    if not is_appended and quoted_length <= _ANSWERED_LENGTH * length:
        return text
    own, quoted = outside(text[:end], spans), "\n".join([text[start:stop] for start, stop in spans])
    if is_appended:
        opening = _HEADER_LINE.sub("", quoted)[: int(_APPENDED_LENGTH * length)]
        return "\n".join([*[own] * _OWN_WEIGHT, opening, text[end:]])
    return "\n".join([own, quoted[: _ANSWERED_LENGTH * length], text[end:]])
