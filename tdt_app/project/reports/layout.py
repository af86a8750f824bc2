"""A briefing as a plain run of blocks, so that the three file formats only have to draw them."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple
from urllib.parse import quote

from tdt_app.language import tr, trn
from tdt_app.project.reports.briefing import Briefing, Item, Section

Role = Literal["title", "period", "section", "facts", "headline", "text", "note", "citation", "chart"]
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")  # XML has no way to hold them


class Block(NamedTuple):
    role: Role
    text: str
    link: str = ""  # always a web address, fit for an attribute
    picture: bytes = b""  # PNG
    keeps: bool = True  # it stays on the page of the next block


def blocks(briefing: Briefing) -> list[Block]:
    return laid_out(_runs(briefing))


def laid_out(runs: Iterable[list[Block]]) -> list[Block]:
    """Each run that must not be parted, such as a heading with its first item, ends in a block that does not keep."""
    found = []
    for run in runs:
        if shown := [block._replace(text=_UNPRINTABLE.sub(" ", block.text)) for block in run if block.text.strip()]:
            found += [*shown[:-1], shown[-1]._replace(keeps=False)]
    return found


def _runs(briefing: Briefing) -> Iterator[list[Block]]:
    yield [Block("title", briefing.title), Block("period", _period(briefing)), Block("text", briefing.introduction)]
    key, sections = briefing.key_items(), [section for section in briefing.sections if section.chosen]
    heading = [Block("section", tr("Five things to know") if len(key) == 5 else tr("What to know"))]
    told = [_item(item, f"{number}. ", section.title) for number, (section, item) in enumerate(key, 1)]
    yield from _headed(heading, told or [[Block("text", tr("There is nothing to report."))]])
    if charted := [section for section in sections if any(section.volume)]:
        from tdt_app.project.reports.chart import chart  # matplotlib takes a second to load

        yield [
            Block("section", tr("Coverage")),
            Block("chart", tr("Documents in each topic"), picture=chart(briefing, charted)),
        ]
    numbers = {id(item): number for number, (_, item) in enumerate(key, 1)}
    silent = []
    for section in sections:
        above = sorted(numbers[id(item)] for item in section.items if id(item) in numbers)
        rest = [_item(item) for item in section.items if item.chosen and id(item) not in numbers]
        if rest or section.note.strip():
            yield from _headed(_heading(section, above), rest)
        elif not above and section.topic is not None:
            silent.append(section.title)
    if silent and key:
        yield [Block("section", tr("Nothing to report")), Block("text", " · ".join(silent))]


def _period(briefing: Briefing) -> str:
    if briefing.since:
        return tr(
            "{day}. New since the last briefing, of {last}.",
            day=briefing.last_day,
            last=f"{briefing.since:%Y-%m-%d %H:%M}",
        )
    return tr("{first} to {last}", first=briefing.first_day, last=briefing.last_day)


def _headed(heading: list[Block], runs: list[list[Block]]) -> Iterator[list[Block]]:
    yield heading + (runs[0] if runs else [])
    yield from runs[1:]


def _heading(section: Section, above: list[int]) -> list[Block]:
    counts = [
        trn("{count:,} document", "{count:,} documents", sum(section.volume)),
        trn("{count:,} story", "{count:,} stories", section.stories),
    ]
    see = tr("see also no. {numbers} above", numbers=", ".join(map(str, above)))
    facts = " · ".join(counts * bool(section.volume) + [see] * bool(above))
    return [Block("section", section.title), Block("facts", facts), Block("note", section.note)]


def _item(item: Item, number: str = "", topic: str = "") -> list[Block]:
    reach = trn("{count:,} report", "{count:,} reports", item.reports) if item.reports > 1 else ""
    if item.outlets > 1:
        reach = tr("{count} reports from {outlets} outlets", count=item.reports, outlets=item.outlets)
    day = str(item.day) if item.dated else tr("undated, received {day}", day=item.day)
    is_web = item.url.lower().startswith(("http://", "https://"))
    link = quote(item.url, "%/:?#[]@!$&()*+,;=", errors="replace") if is_web else ""
    return [
        Block("headline", number + item.title),
        Block("text", item.summary),
        Block("note", item.note),
        Block("note", item.private_note),
        Block("citation", " · ".join(filter(None, (item.source, day, reach, topic))), link),
    ]
