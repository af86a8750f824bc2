"""Web addresses: as typed, without their secrets, and as compared."""

import re
from hashlib import sha256
from urllib.parse import parse_qsl, unquote_plus, urlencode, urlsplit

from tdt_app.errors import InputError
from tdt_app.language import tr

_SECRET_NAME = re.compile(
    r".*(token|secret|passw|passkey|credential|signature|session|auth(?!or(?!iz))).*|.*key|pass|pwd|sig|code|feed|user(name)?",
    re.IGNORECASE,
)
# WordPress says ?feed=rss2, where Reddit puts a secret.
_HARMLESS_VALUE = re.compile(r"(comments-)?(rss2?|atom|rdf|json)|", re.IGNORECASE)
# Paid newsletters and alerts put a key anywhere in the address, and a public feed's id looks no different. So any long
# name is taken for a key if a part of it is no word: a letter after a digit, a stray capital, or a very long number.
_LONG_NAME = re.compile(r"[\w-]{12,}", re.ASCII)
_NO_WORD = re.compile(r"\d[A-Za-z]|[a-z][A-Z](?![a-z]{2}|[A-Z]*$)|\d{12}")
_SHORT_PART = 5  # as "5g", "2nd", or the digest that stands in for a key
_ESCAPE = re.compile(r"%[\dA-Fa-f]{2}")
_PUBLIC_ID = re.compile(r"(channel|playlist)_id=[\w-]*")  # YouTube's
_TRACKING_NAME = re.compile(
    r"(utm|mc|pk|mtm|at|ns|hsa|oly)_.*|(fb|g|d|ms|y|tt|tw)clid|_hs.*|_ga|igshid|mkt_tok|spm|scm|ref|ref_src|referrer"
    r"|cmpid|cmp|ocid|ncid|smid|ito|xtor|wt[._].*|share_.*|chksm",
    re.IGNORECASE,
)


def is_address(text: str) -> bool:
    return re.match(r"(https?|feed):", text.strip(), re.IGNORECASE) is not None


def normalised(typed: str) -> str:
    """The http or https address that the analyst means."""
    address = re.sub(r"^feed:(//(?!https?:)|/*(?=https?:))", "", typed.strip(), flags=re.IGNORECASE)
    if "://" not in address:
        address = f"https://{address}"
    try:
        parts = urlsplit(address)
        is_usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        is_usable = is_usable and not re.search(r"[\s\\]", parts.netloc) and address.isprintable()
    except ValueError:
        is_usable = False
    if not is_usable:
        raise InputError(tr("That is not a web address. It should begin with https:// or http://."))
    return parts._replace(fragment="").geturl()


def without_secrets(address: str) -> str:
    """An address that may be shown, logged and exported: no password, and no key in its path or parameters."""
    parts = urlsplit(address)
    kept = [pair for pair in parts.query.split("&") if not _is_secret(pair)]
    path, query = (_hiding_keys(part, address) for part in (parts.path, "&".join(kept)))
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], path=path, query=query).geturl()


def scrubbed(text: str, address: str) -> str:
    """`text` without the secrets of a feed's `address`, which feeds repeat in their links and items."""
    parts = urlsplit(address)
    if "@" in parts.netloc:
        text = text.replace(parts.netloc.rpartition("@")[0] + "@", "")
    for pair in filter(_is_secret, parts.query.split("&")):
        text = re.sub(rf"(?<=[?&]){re.escape(pair)}&|[?&]{re.escape(pair)}(?!\w)", "", text)
        if len(value := pair.partition("=")[2]) >= 12:
            text = text.replace(value, "…")
    return _hiding_keys(text, address)


def canonical(link: str) -> str:
    """What two links to one page have in common. A fragment stays: on a page of short posts it names the post."""
    try:
        parts = urlsplit(link)
        query = sorted(pair for pair in parse_qsl(parts.query, True) if not _TRACKING_NAME.fullmatch(pair[0]))
    except ValueError:
        return link
    fragment = "" if _TRACKING_NAME.fullmatch(parts.fragment.partition("=")[0]) else parts.fragment
    return f"{parts.netloc.lower().removeprefix('www.')}{parts.path.rstrip('/')}?{urlencode(query)}#{fragment}"


def _hiding_keys(text: str, address: str) -> str:
    """A few digits of a digest stand in for each key of `address`, so that two private feeds of a site stay apart."""
    parts = urlsplit(address)
    for name in _LONG_NAME.findall(_ESCAPE.sub("/", f"{parts.path}?{_PUBLIC_ID.sub('', parts.query)}")):
        if any(len(part) > _SHORT_PART and _NO_WORD.search(part) for part in re.split("[-_]", name)):
            text = text.replace(name, f"hidden-{sha256(name.encode()).hexdigest()[:_SHORT_PART]}")
    return text


def _is_secret(pair: str) -> bool:
    name, _, value = pair.partition("=")
    return bool(_SECRET_NAME.fullmatch(unquote_plus(name))) and not _HARMLESS_VALUE.fullmatch(value)
