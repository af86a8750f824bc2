"""Numbers and dates as the analyst reads them."""

import re
from datetime import UTC, datetime

from tdt_app.language import tr


def count(number: int) -> str:
    return f"{number:,}"


def percent(share: float | None) -> str:
    return "–" if share is None or share != share else f"{share:.0%}"


def documents(number: int) -> str:
    return tr("1 document") if number == 1 else tr("{count} documents", count=count(number))


def short_date(moment: datetime | None) -> str:
    """The time for today, the day for recent months, and otherwise the date."""
    if moment is None:
        return ""
    local, now = _local(moment), datetime.now()
    if local.date() == now.date():
        return f"{local:%H:%M}"
    if 0 < (now.date() - local.date()).days < 300:
        return tr(
            "{month} {day}",
            day=local.day,
            month=tr("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec").split()[local.month - 1],
        )
    return local.date().isoformat()


def full_date(moment: datetime | None) -> str:
    return "" if moment is None else f"{_local(moment):%Y-%m-%d %H:%M}"


def source_name(source: str | None) -> str:
    """The host of an address, or the last part of a path."""
    if host := re.match(r"https?://(?:[^/]*@)?(?:www\.)?([^/?#]+)", source or ""):
        return host[1]
    return re.split(r"[\\/]", (source or "").rstrip("/\\"))[-1]


def _local(moment: datetime) -> datetime:
    try:
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone()
    except (OSError, OverflowError, ValueError):  # Windows knows no local time before 1970
        return moment
