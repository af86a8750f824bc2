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
# Paid newsletters and podcasts put a key in the path, after a word that says so. A slug has no run like it.
_SECRET_IN_PATH = re.compile(
    r"(?:private|secret|token|key|auth|premium|members?)[-/=](?=[\w-]*[a-z\d]{12})(?=[\w-]*\d)([\w-]{16,})",
    re.IGNORECASE,
)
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
    path = _hiding_keys(parts.path, parts.path)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], path=path, query="&".join(kept)).geturl()


def scrubbed(text: str, address: str) -> str:
    """`text` without the secrets of a feed's `address`, which feeds repeat in their links and items."""
    parts = urlsplit(address)
    if "@" in parts.netloc:
        text = text.replace(parts.netloc.rpartition("@")[0] + "@", "")
    for pair in filter(_is_secret, parts.query.split("&")):
        text = re.sub(rf"(?<=[?&]){re.escape(pair)}&|[?&]{re.escape(pair)}(?!\w)", "", text)
        if len(value := pair.partition("=")[2]) >= 12:
            text = text.replace(value, "…")
    return _hiding_keys(text, parts.path)


def canonical(link: str) -> str:
    """What two links to one page have in common. A fragment stays: on a page of short posts it names the post."""
    try:
        parts = urlsplit(link)
        query = sorted(pair for pair in parse_qsl(parts.query, True) if not _TRACKING_NAME.fullmatch(pair[0]))
    except ValueError:
        return link
    fragment = "" if _TRACKING_NAME.fullmatch(parts.fragment.partition("=")[0]) else parts.fragment
    return f"{parts.netloc.lower().removeprefix('www.')}{parts.path.rstrip('/')}?{urlencode(query)}#{fragment}"


def _hiding_keys(text: str, path: str) -> str:
    """A few digits of a digest stand in for each key of `path`, so that two private feeds of a site stay apart."""
    for key in _SECRET_IN_PATH.findall(path):
        text = text.replace(key, f"hidden-{sha256(key.encode()).hexdigest()[:6]}")
    return text


def _is_secret(pair: str) -> bool:
    name, _, value = pair.partition("=")
    return bool(_SECRET_NAME.fullmatch(unquote_plus(name))) and not _HARMLESS_VALUE.fullmatch(value)
