"""Dates as people write them. Which of 01/02 is the month is never guessed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone
from email.utils import parsedate_to_datetime
from functools import lru_cache
from itertools import islice

from tdt_app.language import tr
from tdt_app.sources.records import DateOrder, UnreadableError

_YEAR_FIRST = re.compile(r"(\d{4})\s*[-/.年]\s*(\d{1,2})\s*[-/.月]\s*(\d{1,2})(?!\d)\s*[日号號]?(.*)")
_YEAR_LAST = re.compile(r"(?:[^\W\d]{2,9}\.?,? ?)?(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d{2})(?!\d)(.*)")
_YEAR = r"(?P<year>1[5-9]\d\d|2[01]\d\d)"
# As bibliographies write it: 2022, 2022-06, 2022年6月, 2022/06//, 2022 Jun 5, 2022 Jun-Jul, 2022 Spring.
_PARTIAL = re.compile(
    _YEAR + r"(?:\.0|\s*年|(?:[-/.]|\s*年?\s*)(?<!\d)(?P<month>0?[1-9]|1[0-2]|[A-Za-z]{3,9})(?:\s*月|\.?)"
    r"(?: (?P<day>\d\d?))?(?:[-/][A-Za-z]{3}.*|(?<=[A-Za-z] \d)-\d+|(?<=[A-Za-z] \d\d)-\d+)?)?(?:/+[^\d]*)?"
)
_MONTH_AND_YEAR = re.compile(r"(?P<month>0?[1-9]|1[0-2]|[A-Za-z]{3,9})(?:[-/][A-Za-z]{3,9})?(?:[-/]|\.?,? )" + _YEAR)
_MONTHS = dict(zip("jan feb mar apr may jun jul aug sep oct nov dec".split(), range(1, 13), strict=True))  # noqa: SIM905
_MONTHS |= {"win": 1, "spr": 3, "sum": 6, "fal": 9, "aut": 9}
_TIME = re.compile(
    r"(?P<before>上午|下午|晚上)?\s*(?P<hour>\d{1,2})[:：时時点](?P<minute>\d{1,2})(?:[:：分](?P<second>\d{1,2}))?"
    r"(?:\.\d+)?\s*(?P<after>[ap]\.?m\.?)?\s*(?:UTC|GMT)?\s*(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?",
    re.IGNORECASE,
)
# Hours from UTC. CST is missing because it means Chicago to some and China to others.
_ZONES = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "BST": 1, "CET": 1, "CEST": 2}
_ZONES |= {"HKT": 8, "SGT": 8, "北京时间": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11}
_ZONES |= {"MYT": 8, "PHT": 8, "AWST": 8, "ICT": 7, "WIB": 7, "NZST": 12, "NZDT": 13, "MSK": 3, "EET": 2, "EEST": 3}
_ZONES |= {"GMT": 0, "UTC": 0, "Z": 0}
_MAIL_STYLE = re.compile(r"(\w{3},\s*)?\d{1,2} [A-Za-z]{3} \d{2,4} \d\d?:\d\d(?!.*[AaPp][Mm]$)")
_YEAR_AFTER_TIME = re.compile(r"(\w{3} \w{3} +\d\d? [\d:]{8}) (\S+) (\d{4})$")  # as `date` and Twitter write it
_ZONE_AT_END = re.compile(rf":\d\d ?((?:UTC|GMT)? ?[+-]\d\d?(?::?\d\d)?|{'|'.join(_ZONES)})(?: ?\([^()]*\))?$")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LONGEST = 80
_ORDER_SAMPLE = 1000


def parse_date(value: object, order: DateOrder | None = None) -> datetime | None:
    """The date that `value` spells; None if it spells none, or two."""
    if isinstance(value, str):
        try:
            found = datetime.fromisoformat(value)
        except ValueError:
            found = None
        # Digits alone may be a timestamp that only looks like a compact ISO date.
        if found is None or value.isdigit():
            found = _spelled(value.strip(), order) if len(value) <= _LONGEST else None
    elif isinstance(value, datetime):
        found = value
    elif isinstance(value, date):
        found = datetime(value.year, value.month, value.day)
    else:
        found = _counted(value) if isinstance(value, int | float) else None
    # Year 1 and year 9999 are how databases say "no date".
    return found if found and 1000 < found.year < 3000 else None


def from_parts(year: str, within: str) -> datetime | None:
    """From a year, and what is known of the day within it, such as "MAR 15", "3 15" or "Spring"."""
    if not (found := re.match(_YEAR, year)):
        return None
    separator = "-" if within.replace(" ", "").isdecimal() else " "
    return parse_date(separator.join([found[0], *within.split()])) or parse_date(found[0])


def with_time(day: datetime, time: object) -> datetime:
    """For a table that has the time of day in a column of its own."""
    if day.hour or day.minute:
        return day
    if isinstance(time, float) and 0 < time < 1:  # as spreadsheets count it
        return day + timedelta(seconds=round(time * 86_400))
    with suppress(ValueError):
        return _at_time(day, time) if isinstance(time, str) and _TIME.match(time.strip()) else day
    return day


def order_of(values: Iterable[object], column: str) -> DateOrder | None:
    """The one way to read a column. It is read only as far as it takes to know."""
    proofs: dict[DateOrder, str] = {}
    doubt = None
    ends: set[tuple[int, int]] = set()  # the first and last numbers of each date
    remaining = iter(values)
    while not proofs and (sample := list(islice(remaining, _ORDER_SAMPLE))):
        for value in sample:
            if isinstance(value, str) and (match := _YEAR_LAST.match(value.strip())):
                first, second = int(match[1]), int(match[2])
                ends.add((first, int(match[3])))
                if first > 31 and second <= 12:
                    proofs.setdefault("ymd", value)
                elif first > 12 >= second:
                    proofs.setdefault("dmy", value)
                elif second > 12 >= first:
                    proofs.setdefault("mdy", value)
                elif first != second:
                    doubt = doubt or value
    if len(proofs) > 1:
        one, other, *_ = proofs.values()
        message = tr(
            "Column “{column}” spells dates in two ways, as “{one}” and “{other}”. Choose a date order (--date-order).",
            column=column,
            one=one,
            other=other,
        )
        raise UnreadableError("ambiguous", message)
    # 26/03/02, 26/03/15: either one day of the month in many years, or the year comes first, as in China.
    firsts, lasts = {first for first, _ in ends}, {last for _, last in ends}
    if "dmy" in proofs and 0 < min(lasts) <= max(lasts) <= 31 and len(lasts) > len(firsts):
        message = tr(
            "The date “{value}” in column “{column}” is ambiguous: day first or year first? "
            "Choose a date order (--date-order).",
            value=proofs["dmy"],
            column=column,
        )
        raise UnreadableError("ambiguous", message)
    if doubt and not proofs:
        message = tr(
            "The date “{value}” in column “{column}” is ambiguous: day first or month first? "
            "Choose a date order (--date-order).",
            value=doubt,
            column=column,
        )
        raise UnreadableError("ambiguous", message)
    return next(iter(proofs), None)


def needs_order(value: object) -> bool:
    return isinstance(value, str) and _YEAR_LAST.match(value.strip()) is not None


@lru_cache(maxsize=4096)
def _spelled(text: str, order: DateOrder | None) -> datetime | None:
    with suppress(ValueError, OverflowError):
        if (match := _PARTIAL.fullmatch(text) or _MONTH_AND_YEAR.fullmatch(text)) and (day := _first_day(match)):
            return day
        if _NUMBER.fullmatch(text):
            return _counted(float(text))
        if match := _YEAR_FIRST.match(text):
            return _at_time(datetime(int(match[1]), int(match[2]), int(match[3])), match[4])
        if match := _YEAR_LAST.match(text):
            day = _in_order(int(match[1]), int(match[2]), int(match[3]), order)
            return day and _at_time(day, match[4])
        if _MAIL_STYLE.match(text) or _YEAR_AFTER_TIME.match(text):
            with suppress(ValueError):
                text = _YEAR_AFTER_TIME.sub(r"\1 \3 \2", text)
                zone = _ZONE_AT_END.search(text)
                found = parsedate_to_datetime(text[: zone.start(1)] if zone else text)
                if zone:  # The library knows only +0800, and America's names.
                    return found.replace(tzinfo=_at_time(found, f"0:00 {zone[1]}").tzinfo)
                return found
        if re.search(r"\d\d", text):
            import dateparser

            settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
            return dateparser.parse(text, languages=["en", "zh", "de", "fr", "es", "it", "pt"], settings=settings)
    return None


def _first_day(match: re.Match[str]) -> datetime | None:
    """Of a year, a season or a month, if no day is given."""
    month = (match["month"] or "1").lower()
    number = int(month) if month.isdecimal() else _MONTHS.get(month[:3])
    return datetime(int(match["year"]), number, int(match.groupdict().get("day") or 1)) if number else None


def _in_order(first: int, second: int, third: int, order: DateOrder | None) -> datetime | None:
    if order is None and first != second and max(first, second) <= 12:
        return None
    order = order or ("mdy" if second > 12 else "dmy")
    year, month, day = {"dmy": (third, second, first), "mdy": (third, first, second), "ymd": (first, second, third)}[
        order
    ]
    if year < 100:
        year += 2000 if year < 69 else 1900
    return datetime(year, month, day)


def _at_time(day: datetime, rest: str) -> datetime:
    time = _TIME.search(rest)
    if not time:
        return day
    hour = int(time["hour"])
    if half := time["before"] or time["after"]:
        hour = hour % 12 + (0 if half[0] in "上aA" else 12)
    zone = None
    if time["sign"]:
        offset = timedelta(hours=int(time["hours"]), minutes=int(time["minutes"] or 0))
        zone = timezone(offset if time["sign"] == "+" else -offset)
    elif (name := rest[time.end() :].strip(" ()（）") or time[0].strip()[-3:]) in _ZONES:
        zone = timezone(timedelta(hours=_ZONES[name]))
    return day.replace(tzinfo=zone) + timedelta(
        hours=hour, minutes=int(time["minute"]), seconds=int(time["second"] or 0)
    )


def _counted(number: float) -> datetime | None:
    """Numbers that stand for dates fall in ranges that do not overlap."""
    with suppress(ValueError):
        if 1500 <= number < 2200 and number == int(number):
            return datetime(int(number), 1, 1)
        if 20_000 <= number < 80_000:
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
        if 19e6 <= number < 22e6:
            return datetime.strptime(f"{number:.0f}", "%Y%m%d")
        if 1e8 <= number < 5e9:
            return _UNIX_EPOCH + timedelta(seconds=number)
        if 19e10 <= number < 21e10:
            return datetime.strptime(f"{number:.0f}", "%Y%m%d%H%M")
        if 1e11 <= number < 5e12:
            return _UNIX_EPOCH + timedelta(milliseconds=number)
        if 19e12 <= number < 22e12:
            return datetime.strptime(f"{number:.0f}", "%Y%m%d%H%M%S")
    return None
