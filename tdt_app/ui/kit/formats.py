"""Numbers, dates and names as the analyst reads them."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from unicodedata import east_asian_width

from tdt_app.document import local
from tdt_app.language import tr, trn


def count(number: int) -> str:
    return f"{number:,}"


def percent(share: float | None, decimals: int = 0) -> str:
    return "–" if share is None or math.isnan(share) else f"{share:.{decimals}%}"


def chance(probability: float) -> str:
    """The filter is never certain, so this stops short of 0% and 100%."""
    return percent(min(max(probability, 0.01), 0.99))


def percent_at_least(share: float) -> str:
    """Rounded down, so that a lower bound stays true."""
    return f"{math.floor(share * 100 + 1e-9)}%"


def documents(number: int) -> str:
    return trn("{count:,} document", "{count:,} documents", number)


def short_date(moment: datetime | None) -> str:
    """The time for today, the day for recent months, and otherwise the date."""
    if moment is None:
        return ""
    here, now = local(moment), datetime.now()
    if here.date() == now.date():
        return f"{here:%H:%M}"
    if 0 < (now.date() - here.date()).days < 300:
        return tr(
            "{month} {day}",
            day=here.day,
            month=tr("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec").split()[here.month - 1],
        )
    return here.date().isoformat()


def full_date(moment: datetime | None) -> str:
    return "" if moment is None else f"{local(moment):%Y-%m-%d %H:%M}"


def duration(time: timedelta) -> str:
    days = time / timedelta(days=1)
    if days < 2:
        return trn("{count:,} hour", "{count:,} hours", round(time / timedelta(hours=1)))
    if days < 60:
        return trn("{count:,} day", "{count:,} days", round(days))
    if days < 730:
        return trn("{count:,} month", "{count:,} months", round(days / 30.44))
    return trn("{count:,} year", "{count:,} years", round(days / 365.25))


def shortened(text: str, letters: int) -> str:
    """Cut to about the width of so many Latin letters."""
    for place, letter in enumerate(text):
        letters -= 2 if east_asian_width(letter) == "W" else 1
        if letters < 0:
            return text[:place] + "…"
    return text


def some(names: Sequence[str], most: int = 5) -> str:
    named = ", ".join(names[:most])
    return tr("{names} and {count:,} more", names=named, count=len(names) - most) if len(names) > most else named


def dotted(*parts: str) -> str:
    """The parts that are not empty, joined by dots."""
    return "  ·  ".join(filter(None, parts))
