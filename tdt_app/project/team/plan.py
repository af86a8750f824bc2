"""What a merge would do to this project's topics, verdicts, stars and notes, worked out before anything is written."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, takewhile
from typing import Any, NamedTuple

from tdt_app.project.labels.authorship import TOPIC_DEFAULTS, topic_fields
from tdt_app.project.labels.statements import COMPLETE, VALUE, Head, Heads, Kind, Statements, is_disputed
from tdt_app.project.team.exchange import Side, exchange, exists
from tdt_app.store import documents, labels, merging

_IMPORTED = "import"  # as a verdict's origin: a colleague's verdict teaches, but is no test of this copy's filter


class Outcome(NamedTuple):
    """Of a merge for one document and topic, whose verdict changes or comes into dispute."""

    row: int
    topic: int  # its key
    before: bool | None
    after: bool | None
    heads: Sequence[Head]


@dataclass
class Plan:
    own: Side
    other: Side
    rows: Mapping[int, int]  # this project's, by the colleague's
    news: Statements
    joined: Statements
    topics: dict[int, labels.TopicRow] = field(default_factory=dict)  # all, as they will be, by key
    verdicts: list[labels.Verdict] = field(default_factory=list)
    withdrawn: list[tuple[int, int]] = field(default_factory=list)  # (topic, row)
    labelled: list[labels.Labelled] = field(default_factory=list)
    unlabelled: list[int] = field(default_factory=list)
    stars: dict[int, bool] = field(default_factory=dict)
    notes: dict[int, str] = field(default_factory=dict)
    outcomes: list[Outcome] = field(default_factory=list)
    settled: int = 0
    contested_topics: list[str] = field(default_factory=list)  # both sides changed them, and this side's version stays

    def touched(self, kind: Kind) -> list[int]:
        """The subjects with a statement that is new, or that has been undone or redone."""
        toggled = self.news.signatures.keys() & self.own.statements.signatures.keys()
        old = self.own.statements.about[kind] if toggled else {}
        return sorted({*self.news.about[kind], *(key for key in old if any(s.stamp in toggled for s in old[key]))})


def make_plan(own: Side, other: Side, rows: Mapping[int, int], kinds: Collection[Kind]) -> Plan:
    """A document that is not stored yet may have any negative row."""
    plan = Plan(own, other, rows, *exchange(own, other, rows, kinds))
    if plan.news:
        _plan_topics(plan)
        _plan_labels(plan)
        _plan_marks(plan)
    else:
        plan.topics = own.topics
    return plan


def _chosen(heads: Sequence[Head], own: Any, default: Any = None) -> Any:
    """What the heads agree on. If they differ, this side's value stands, or failing that the latest."""
    values = [head.value for head in heads if head.value is not None]
    return default if not values else own if own in values else values[-1]


def _plan_topics(plan: Plan) -> None:
    joined, numbers = plan.joined, count(labels.last_topic(plan.own.db) + 1)
    mine = {joined.topic(key): topic for key, topic in reversed(plan.own.topics.items())}  # of two, the older stays
    theirs = {joined.topic(key): topic for key, topic in plan.other.topics.items()}
    order = [*sorted(mine, key=lambda key: mine[key].id), *theirs, *map(joined.topic, joined.about["topic"])]
    names: set[str] = set()
    colours = {topic.colour for topic in mine.values()}
    for key in dict.fromkeys(order):
        if not exists(joined, key):
            continue
        old, heads = mine.get(key), joined.topic_heads(key)
        was = topic_fields(old or theirs.get(key))
        new = {name: _chosen(heads.get(name, ()), was[name], default) for name, default in TOPIC_DEFAULTS.items()}
        if old is None:
            number, model = next(numbers), theirs.get(key)
            colour = model.colour if model and model.colour not in colours else number - 1
            old = labels.TopicRow(number, "", "", "", 0, None, False, False, colour)
        elif any(
            head.stamp in plan.news.signatures and head.value != new[name]
            for name in TOPIC_DEFAULTS.keys() - {"exists"}
            for head in heads.get(name, ())
        ):
            plan.contested_topics.append(new["name"])
        name = next(n for n in (f"{new['name']} ({i})" if i > 1 else new["name"] for i in count(1)) if n not in names)
        names.add(name)
        pause = documents.count(plan.own.db) if old.paused_at is None else old.paused_at
        shared = {field: new[field] for field in ("keywords", "rules", "lean", "muted")}
        plan.topics[key] = old._replace(name=name, paused_at=pause if new["paused"] else None, **shared)


def _plan_labels(plan: Plan) -> None:
    own, joined, db = plan.own.statements, plan.joined, plan.own.db
    # If a deleted topic returns, or two topics become one, old verdicts change too, so every row is planned.
    kept = {topic.id for topic in plan.topics.values()}
    known = {joined.topic(key) for key in own.about["topic"]}
    numbers = {topic.id for topic in plan.own.topics.values()}
    has_returned = any(key in known and topic.id not in numbers for key, topic in plan.topics.items())
    has_folded = any(joined.topic(key) in plan.topics and t.id not in kept for key, t in plan.own.topics.items())
    has_grown = any(joined.topic(key) != own.topic(key) for key in own.about["topic"])
    rows = sorted(joined.about["labels"]) if has_returned or has_folded or has_grown else plan.touched("labels")
    gone = labels.deleted_among(db, rows)
    marks = {mark.row: mark for mark in labels.labelled(db, rows)}
    verdicts: dict[int, dict[int, labels.Verdict]] = {row: {} for row in rows if row not in gone}
    for verdict in labels.verdicts(db, rows):
        verdicts[verdict.row][verdict.topic] = verdict
    for row, stored in verdicts.items():
        _plan_row(plan, row, stored, marks.get(row))


def _plan_row(plan: Plan, row: int, stored: dict[int, labels.Verdict], mark: labels.Labelled | None) -> None:
    joined, own = plan.joined, plan.own.statements
    heads = joined.heads("labels", row)
    disputed = {joined.topic(key) for key, was in own.heads("labels", row).items() if is_disputed(was)}
    said: dict[int, bool | None] = {}
    for key, topic in plan.topics.items():
        implied = False if mark and topic.id <= mark.last_topic else None
        before = bool(stored[topic.id].relevant) if topic.id in stored else implied
        standing = heads.get(key, ())
        said[key] = after = _chosen(standing, before)
        is_open = len(standing) > 1 and is_disputed(standing)
        plan.settled += key in disputed and not is_open
        if after != before or (is_open and key not in disputed):
            plan.outcomes.append(Outcome(row, key, before, after, standing))
    last_topic = _plan_complete_label(plan, row, heads, said, mark)
    for key, topic in plan.topics.items():
        old, relevant = stored.get(topic.id), said[key]
        if relevant is None:
            plan.withdrawn += [(topic.id, row)] if old else []
        elif old.relevant != relevant if old else relevant or topic.id > last_topic:
            time = max(joined.signatures[head.stamp].time for head in heads[key] if head.value == relevant)
            new = old or labels.Verdict(topic.id, row, relevant, time, _IMPORTED, None, None)
            plan.verdicts.append(new._replace(relevant=relevant, time=time))


def _plan_complete_label(
    plan: Plan, row: int, heads: Heads, said: dict[int, bool | None], mark: labels.Labelled | None
) -> int:
    """Returns the id up to which the label implies a no. That stops before the first topic that it did not cover."""
    joined = plan.joined
    if not (complete := {head.stamp: head for head in heads.get(COMPLETE, ()) if head.value is not None}):
        plan.unlabelled += [row] if mark else []
        return 0
    scope = {key for s in joined.about["labels"][row] if s.stamp in complete for key in joined.values("labels", s)}
    reached = [plan.topics[key].id for key in takewhile(lambda key: key in scope and said[key] is not None, said)]
    if mark and reached == [topic.id for topic in plan.topics.values() if topic.id <= mark.last_topic]:
        return mark.last_topic
    representative = _chosen(list(complete.values()), mark and bool(mark.representative))
    time = max(joined.signatures[stamp].time for stamp in complete)
    plan.labelled.append(labels.Labelled(row, max(reached, default=0), representative, time, _IMPORTED))
    return max(reached, default=0)


def _plan_marks(plan: Plan) -> None:
    joined, starred, noted = plan.joined, plan.touched("star"), plan.touched("note")
    now = merging.marks(plan.own.db, starred + noted)
    for row in starred:
        star = any(head.value for head in joined.heads("star", row).get(VALUE, ()))
        if star != now.get(row, (False, ""))[0]:
            plan.stars[row] = star
    for row in noted:
        if any(not isinstance(head.value, str) for head in joined.heads("note", row).get(VALUE, ())):
            continue  # an undo has brought back a wording that neither side has kept
        notes = notes_of(joined, row)
        note = "\n\n".join(f"{author}: {text}" if author and len(notes) > 1 else text for author, text in notes)
        if note != now.get(row, (False, ""))[1]:
            plan.notes[row] = note


def notes_of(statements: Statements, row: int) -> list[tuple[str, str]]:
    """(author, text) of each note that stands on a document, less any that another contains."""
    heads = statements.heads("note", row).get(VALUE, ())
    authors = {h.value: statements.signatures[h.stamp].author for h in heads if h.value and isinstance(h.value, str)}
    return [(author, text) for text, author in authors.items() if sum(text in other for other in authors) == 1]
