"""A feed's address is private, since any part of it may be a key. This is what stands in for it, and what hides it.

A part is public only if it is one of the usual words below, or a word of the feed's own name.
"""

import re
from collections.abc import Container
from hashlib import sha256
from urllib.parse import unquote, unquote_plus, urlsplit

_USUAL = """
    rss rss2 atom rdf xml json php asp aspx html htm jsp cgi feed feeds syndication index default main home all full
    www api app web site service services content public export output format type view page pages option com task
    news blog blogs post posts article articles story stories item items entry entries comments topic topics tag tags
    category categories section sections channel channels search list archive archives podcast podcasts show shows video
    videos audio latest recent new top headlines breaking updates press release releases media publications reports
    world international global national local europe asia africa americas australia china middle east pacific usa
    business economy economics finance money markets companies industry energy politics policy government law society
    technology tech science research health education environment climate culture arts books film music entertainment
    sport sports football travel life lifestyle food opinion analysis features editorial weather and the
    lang language locale edition english chinese eng chi zhongwen simp trad hans hant true false
"""
_USUAL_WORDS = frozenset(_USUAL.split())
_UNDER_A_COUNTRY = ("ac", "co", "com", "edu", "go", "gov", "ne", "net", "or", "org")
_SHORTEST_KEY = 3
_LONG = 8  # No two addresses share so many characters by chance.
_LONGER_THAN_A_NAME = 12  # such as COVID-19, for which a feed may be a search
_PART = re.compile(r"[^\s/?&=;,.:+#]+")
_LINK = re.compile(r"https?://[!-~]+")
HIDDEN = "…"
# In format version 1, and so in its exports, an item's id was its feed's address and its key.
OLD_ITEM_ID = re.compile(r"(https?://[^#\[\]]+)(#[0-9a-f]{16}(?:/[0-9a-f]{16})?)")


def site_of(address: str) -> str:
    """The site's name without any subdomain, which may be a subscriber's own."""
    labels = (urlsplit(address).hostname or "").rstrip(".").split(".")
    if labels[-1].isdigit():
        return ".".join(labels)
    is_under_a_country = len(labels) > 2 and len(labels[-1]) == 2 and labels[-2] in _UNDER_A_COUNTRY
    return ".".join(labels[-3 if is_under_a_country else -2 :])


def scope_for(address: str, taken: Container[str]) -> str:
    """How a feed's ids begin, in any project. Four digits of a digest are too few to test a guess at a key."""
    scope = f"feed:{site_of(address)}/{sha256(without_login(address).encode()).hexdigest()[:4]}"
    while scope in taken:
        scope += "+"
    return scope


def label_for(name: str, address: str, taken: Container[str]) -> str:
    """What a feed's documents give as their source. A publisher chose the name, so it must not pass for a path."""
    site = site_of(address)
    name = " ".join(re.sub(r"[\\/!#]", " ", name).split())
    label, number = site if name in ("", site) else f"{name} ({site})", 1
    while label in taken:
        number += 1
        label = f"{name or site} ({site}, {number})"
    return label


def without_login(address: str) -> str:
    parts = urlsplit(address)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


class Veil:
    """Hides an address in what its feed sends, where publishers repeat it to know their subscribers."""

    def __init__(self, address: str, name: str = "") -> None:
        parts = urlsplit(address)
        self._name = _LINK.sub("", name).casefold()
        self._public = _USUAL_WORDS | set(re.findall(r"[^\W\d_]+", self._name))
        self._login = parts.netloc.rpartition("@")[0]
        values = [pair.partition("=")[2] or pair for pair in re.split("[&;]", parts.query)]
        found = _PART.findall(unquote(" ".join([parts.path, *values, parts.password or parts.username or ""])))
        private = {part for part in found if not self._is_public(part)}
        # A link may repeat only the key out of "private-KEY".
        pieces = {piece for part in private for piece in re.split("[-_]", part) if not self._is_public(piece)}
        pieces |= {re.sub(r"^(?:[a-z]+[-_])+(?=[a-z]*\d)(?=.{12})", "", part) for part in private}
        self.keys = private | {piece for piece in pieces if len(piece) >= _LONG or not piece.isalpha()}
        subdomains = (parts.hostname or "").removesuffix(site_of(address)).split(".")
        self.may_hold_key = bool(self.keys or self._login) or not all(map(self._is_public, subdomains))
        self._long = sorted((key for key in self.keys if len(key) >= _LONG), key=len, reverse=True)
        # In prose a word must stay, even if the feed is a search for it.
        self._no_words = [key for key in self._long if len(key) >= _LONGER_THAN_A_NAME and _is_no_word(key)]

    def link(self, link: str) -> str:
        """Without the parameters that repeat the address; or "", if its path does."""
        try:
            parts = urlsplit(without_login(link))
        except ValueError:
            return ""
        if self._repeats(parts.path):
            return ""
        if not self._repeats(f"{parts.query} {parts.fragment}"):
            return parts.geturl() if "@" in link else link
        query = "&".join(pair for pair in parts.query.split("&") if not self._repeats(pair))
        return parts._replace(query=query, fragment="" if self._repeats(parts.fragment) else parts.fragment).geturl()

    def text(self, text: str) -> str:
        if self._login:
            text = text.replace(f"{self._login}@", "")
        if self.keys:
            text = _LINK.sub(lambda link: self.code(link[0]), text)
        for key in self._no_words:
            text = text.replace(key, HIDDEN)
        return text

    def name(self, title: str) -> str:
        """A feed's title goes everywhere, so even a short code in it is hidden."""
        return re.sub(r"[\w-]+", lambda word: HIDDEN if self._repeats(word[0]) else word[0], self.text(title))

    def code(self, code: str) -> str:
        """A link or an id, with each part that repeats the address hidden."""
        site = re.match(r"(https?://[^/?#]*)?", code)[0]  # type: ignore[index]
        return site + _PART.sub(lambda part: HIDDEN if self._repeats(part[0]) else part[0], code[len(site) :])

    def _repeats(self, code: str) -> bool:
        plain = unquote_plus(unquote(code))  # twice, for an address inside another's parameter
        return any(key in plain for key in self._long) or not self.keys.isdisjoint(
            re.findall(r"[\w-]+", plain) + _PART.findall(plain)
        )

    def _is_public(self, part: str) -> bool:
        if len(part) < _SHORTEST_KEY or (not part.isascii() and part.casefold() in self._name):
            return True
        words = re.split("[-_]", part.casefold())
        is_spelled = all(word in self._public or (len(word) < _SHORTEST_KEY and word.isalpha()) for word in words)
        return is_spelled or (part.isalpha() and part.casefold() == re.sub(r"\W", "", self._name))


def _is_no_word(key: str) -> bool:
    return key.isascii() and (any(map(str.isdigit, key)) or re.search(r"[A-Za-z]{20}", key) is not None)
