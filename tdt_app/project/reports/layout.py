"""A briefing as a plain run of blocks, so that the three file formats only have to draw them."""

import io
import re
from collections.abc import Iterator
from datetime import timedelta
from typing import Literal, NamedTuple
from urllib.parse import quote

from tdt_app.language import tr
from tdt_app.project.reports.briefing import Briefing, Item, Section

Role = Literal["title", "period", "section", "group", "headline", "text", "note", "citation", "chart"]
CHART_INCHES = (6.4, 1.45)
INK, MUTED, ACCENT, WASH = "#1a2130", "#5d677a", "#2360d8", "#eef3fd"
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")  # XML has no way to hold them


class Block(NamedTuple):
    role: Role
    text: str
    link: str = ""  # always a web address, fit for an attribute
    picture: bytes = b""  # PNG


def blocks(briefing: Briefing) -> list[Block]:
    return [b._replace(text=_UNPRINTABLE.sub(" ", b.text)) for b in _blocks(briefing) if b.text.strip()]


def _blocks(briefing: Briefing) -> Iterator[Block]:
    yield Block("title", briefing.title)
    yield Block("period", tr("{first} to {last}", first=briefing.first_day, last=briefing.last_day))
    yield Block("text", briefing.introduction)
    for section in filter(lambda section: section.chosen, briefing.sections):
        yield Block("section", section.title)
        if section.volume:
            counts = tr(
                "Documents: {documents}. Stories: {stories}.", documents=sum(section.volume), stories=section.stories
            )
            yield Block("citation", counts)
        if len(section.volume) > 1 and any(section.volume):
            yield Block("chart", tr("Documents over time"), picture=_chart(briefing, section))
        yield Block("note", section.note)
        names = {"marked": tr("Starred and noted"), "top": tr("Top stories"), "new": tr("New stories")}
        items = [item for item in section.items if item.chosen]
        for before, item in zip([None, *items], items, strict=False):
            if before is None or before.kind != item.kind:
                yield Block("group", names[item.kind])
            yield from _item(item)


def _item(item: Item) -> Iterator[Block]:
    yield Block("headline", item.title)
    yield Block("text", item.summary)
    yield Block("note", item.note)
    reports = tr("{count} reports", count=item.reports) if item.reports > 1 else ""
    day = str(item.day) if item.dated else tr("undated, received {day}", day=item.day)
    yield Block("citation", " · ".join(filter(None, (item.source, day, reports))))
    is_web = item.url.lower().startswith(("http://", "https://"))
    yield Block("citation", item.url, quote(item.url, "%/:?#[]@!$&()*+,;=", errors="replace") if is_web else "")


def _chart(briefing: Briefing, section: Section) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure(CHART_INCHES, dpi=200, layout="constrained", facecolor="white")
    axes = figure.add_subplot(facecolor="white")
    places = range(len(section.volume))
    axes.bar(places, section.volume, width=0.8, color=ACCENT)
    ticks = places[:: -(-len(places) // 7)]
    axes.set_xticks(ticks, [str(briefing.first_day + timedelta(n * briefing.days_a_bar)) for n in ticks])
    axes.yaxis.set_major_locator(MaxNLocator(3, integer=True))
    axes.tick_params(colors=MUTED, labelsize=7, length=0)
    axes.grid(axis="y", color="#dce0e7", linewidth=0.5)
    axes.set_axisbelow(True)
    axes.spines[:].set_visible(False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=200, facecolor="white")
    return picture.getvalue()
