"""A review's record laid out for PDF or Word, in the blocks that a briefing uses."""

import math
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from typing import Any

from tdt_app.document import local
from tdt_app.language import tr
from tdt_app.project.reports.chart import drawn
from tdt_app.project.reports.layout import Block
from tdt_app.project.reports.style import ACCENT, MUTED, WASH
from tdt_app.project.review.record import Entry, Flow, Record

Runs = Iterator[list[Block]]  # each stays on one page


def runs(record: Record) -> Runs:
    flow = record.flow
    made = tr("Project {project}. Written on {time}.", project=record.project, time=_time(record.made))
    yield [Block("title", tr("Review record: {topic}", topic=record.topic)), Block("period", made)]
    yield [Block("note", " ".join(_findings(record)))]
    yield from _section(tr("What was looked for"), _subject(record))
    searched = (f"{name or tr('Given directly')}: {count:,}" for name, count in record.searched.items())
    yield from _section(tr("What was searched"), searched)
    yield from _section(
        tr("Files that could not be read"), (f"{file}: {why}" for file, why in record.unreadable.items())
    )
    yield from _section(tr("Who judged, and when"), _reviewers(record))
    yield [Block("section", tr("Flow of documents")), _picture(tr("Flow of documents"), partial(_draw_flow, flow))]
    yield from ([Block("text", line)] for line in _counts(flow))
    if len(record.gain_curve) > 1:
        yield [Block("section", tr("Gain curve")), _picture(tr("Gain curve"), partial(_draw_gain, record.gain_curve))]
    yield from _section(tr("The random sample"), _sample(record))
    files = {each.id: each.file for each in record.manifest}
    included = [_entry(entry, files.get(entry.id, "")) for entry in record.judged if entry.included]
    yield [Block("section", tr("Included documents")), *(included[0] if included else [Block("text", tr("None."))])]
    yield from included[1:]
    if record.manifest:
        yield [Block("section", tr("Manifest of the copied files")), Block("facts", tr("Bytes, and SHA-256"))]
    for each in record.manifest:
        yield [Block("headline", each.file), Block("citation", f"{each.size:,} · {each.sha256}")]


def _section(title: str, lines: Iterable[str]) -> Runs:
    first, *rest = [Block("text", line) for line in lines if line] or [Block("text", tr("None."))]
    yield [Block("section", title), first]
    yield from ([block] for block in rest)


def _findings(record: Record) -> Iterator[str]:
    flow, proof = record.flow, record.proof
    yield tr(
        "Of {distinct:,} distinct documents, {screened:,} were read and {included:,} included.",
        distinct=flow.distinct,
        screened=flow.screened,
        included=flow.included,
    )
    if flow.screened == flow.distinct:
        yield tr("Every document has been judged.")
    elif proof:
        yield tr(
            "With {confidence:.0%} confidence, that is at least {bound}% of those that belong.",
            confidence=proof.confidence,
            bound=math.floor(proof.bound * 100 + 1e-9),
        )
    else:
        yield tr("No random sample was read, so nothing is proved about what was missed.")
    if record.unreadable:
        yield tr("Files that could not be read, and are not covered: {count:,}.", count=len(record.unreadable))


def _subject(record: Record) -> Iterator[str]:
    yield from record.criteria.splitlines()
    if record.keywords:
        yield tr("Seed words: {keywords}", keywords=record.keywords)
    if record.examples:
        yield tr("Examples from outside the archive: {count:,}", count=record.examples)


def _reviewers(record: Record) -> Iterator[str]:
    for each in record.reviewers:
        yield tr(
            "{name}: {verdicts:,} judged, {included:,} included, from {first} to {last}.",
            name=each.name,
            verdicts=each.verdicts,
            included=each.included,
            first=_time(each.first),
            last=_time(each.last),
        )


def _counts(flow: Flow) -> Iterator[str]:
    """The diagram in words, with the reasons."""
    main, aside = _boxes(flow)
    yield " → ".join(f"{name} {count:,}" for name, count in main)
    yield " · ".join(f"{name} {count:,}" for name, count in aside)
    for reason, count in flow.excluded.items():
        yield tr("Excluded, {reason}: {count:,}", reason=reason or tr("with no reason given"), count=count)


def _sample(record: Record) -> Iterator[str]:
    if (proof := record.proof) is None:
        return
    yield tr("Read at random: {read}, of which on topic: {hits}.", read=f"{proof.read:,}", hits=f"{proof.hits:,}")
    yield tr(
        "The aim was a recall of {recall:.0%}. At most {left:,} of the unread documents belong.",
        recall=proof.recall,
        left=proof.most_left,
    )
    yield tr(
        "The unjudged documents were read in random order. The bound comes from a sequential hypergeometric test, "
        "which holds wherever reading stops. It takes the verdicts as true."
    )
    sampled = set(record.sample)
    for entry in record.judged:
        if entry.included and entry.id in sampled:
            yield tr("Found in the sample: {title}", title=entry.title)


def _entry(entry: Entry, file: str) -> list[Block]:
    facts = (
        entry.source,
        ", ".join(entry.judged_by),
        _time(entry.judged) if entry.judged else "",
        file and f"→ {file}",
    )
    return [Block("headline", entry.title), Block("citation", " · ".join(filter(None, facts)))]


def _time(moment: datetime) -> str:
    return f"{local(moment):%Y-%m-%d %H:%M}"


def _boxes(flow: Flow) -> tuple[list[tuple[str, int]], list[tuple[str, int]]]:
    """The stages, and what leaves after each."""
    stages = flow.documents, flow.distinct, flow.screened, flow.included
    names = tr("Read in"), tr("Distinct"), tr("Screened"), tr("Included")
    leaving = tr("Near-duplicates"), tr("Not screened"), tr("Excluded")
    return list(zip(names, stages, strict=True)), [(name, stages[i] - stages[i + 1]) for i, name in enumerate(leaving)]


def _picture(title: str, draw: Any) -> Block:
    return Block("chart", title, picture=drawn(draw))


def _draw_flow(flow: Flow, figure: Any) -> None:
    axes, (main, aside) = figure.add_subplot(xlim=(0, 4), ylim=(0, 2)), _boxes(flow)
    axes.set_axis_off()
    arrow = {"arrowstyle": "-|>", "color": MUTED, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
    for height, boxes, face in ((1.5, main, WASH), (0.45, aside, "white")):
        for place, (name, count) in enumerate(boxes):
            axes.bar(place + 0.5, 0.66, 0.76, height - 0.33, color=face, edgecolor=ACCENT if boxes is main else MUTED)
            axes.text(place + 0.5, height + 0.09, f"{count:,}", ha="center", va="center", size=12)
            axes.text(place + 0.5, height - 0.17, name, ha="center", va="center", size=8)
    for place in range(len(aside)):
        axes.annotate("", (place + 1.12, 1.5), (place + 0.88, 1.5), arrowprops=arrow)
        axes.annotate("", (place + 0.5, 0.78), (place + 0.5, 1.17), arrowprops=arrow)


def _draw_gain(curve: list[int], figure: Any) -> None:
    axes = figure.add_subplot(xlabel=tr("Documents read"), ylabel=tr("Found"), facecolor="white")
    axes.plot(curve, color=ACCENT)
    axes.set(xlim=(0, len(curve) - 1), ylim=(0, max(curve[-1], 1) * 1.1))
    axes.locator_params(integer=True, nbins=6)
    axes.tick_params(colors=MUTED, length=0)
    axes.grid(axis="y", color="#dce0e7", linewidth=0.5)
    axes.spines[:].set_visible(False)
