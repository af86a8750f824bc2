"""Web addresses: as typed, and as compared."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from tdt_app.errors import InputError
from tdt_app.language import tr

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


def canonical(link: str) -> str:
    """What two links to one page have in common. A fragment stays: on a page of short posts it names the post."""
    try:
        parts = urlsplit(link)
        query = sorted(pair for pair in parse_qsl(parts.query, True) if not _TRACKING_NAME.fullmatch(pair[0]))
    except ValueError:
        return link
    fragment = "" if _TRACKING_NAME.fullmatch(parts.fragment.partition("=")[0]) else parts.fragment
    return f"{parts.netloc.lower().removeprefix('www.')}{parts.path.rstrip('/')}?{urlencode(query)}#{fragment}"
