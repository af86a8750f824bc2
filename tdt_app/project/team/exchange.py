"""Which of a colleague's statements are news, and how the two sides' topics correspond. Nothing here is stored."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from tdt_app.project.labels.authorship import TOPIC_DEFAULTS, topic_fields
from tdt_app.project.labels.received import Origin
from tdt_app.project.labels.statements import COMPLETE, SAME_AS, UNSIGNED, VALUE, Kind, Statement, Statements, stamp_of
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import Database, journal, labels


@dataclass(frozen=True)
class Side:
    """One of the two projects, as its log stands at one moment."""

    db: Database
    statements: Statements
    topics: dict[int, labels.TopicRow]  # those that exist, by key
    origins: Mapping[int, Origin]
    first_stamp: int | None

    @staticmethod
    def of(workspace: Workspace) -> "Side":
        with workspace.authorship.replayed() as replay:
            rows = {topic.id: topic for topic in labels.topics(workspace.db)}
            topics = {key: rows[number] for key, number in replay.topic_numbers().items() if number in rows}
            return Side(workspace.db, replay.statements.copy(), topics, dict(replay.origins), replay.first_stamp)


def exchange(own: Side, other: Side, rows: Mapping[int, int], kinds: Collection[Kind]) -> tuple[Statements, Statements]:
    """The news, and this side's statements with them. `rows` gives this side's row for each of the other's."""
    news, joined = _unknown(own.statements, other.statements, rows, kinds), own.statements.copy()
    joined.take(news)
    for decide in (_same_topics, _topics_in_use):
        decided = Statements()
        for key, parents, values in list(decide(own, other, joined)):
            statement = Statement(stamp_of(key, sorted(parents), values), parents, values)  # the same on either side
            decided.signatures[statement.stamp] = UNSIGNED
            decided.add("topic", key, statement)
        news.take(decided)
        joined.take(decided)
    if own.first_stamp != other.first_stamp:
        for stamp in filter(joined.signatures.__contains__, (own.first_stamp or 0, other.first_stamp or 0)):
            news.take(linked := _examples_linked(joined, stamp))
            joined.take(linked)
    return news, joined


def exists(statements: Statements, key: int) -> bool:
    return any(head.value for head in statements.topic_heads(key).get("exists", ()))


def _unknown(own: Statements, other: Statements, rows: Mapping[int, int], kinds: Collection[Kind]) -> Statements:
    news = Statements()
    for kind in kinds:
        for theirs, statements in other.about[kind].items():
            if (subject := theirs if kind == "topic" else rows.get(theirs)) is None:
                continue
            known = {statement.stamp: statement for statement in own.about[kind].get(subject, ())}
            if kind == "note":
                statements = _notes_to_take(other, theirs, known)
            elif known:
                # A statement that `_examples_linked` emptied in the other copy replaces its full version here.
                statements = tuple(
                    s for s in statements if s.stamp not in known or (known[s.stamp].values and not s.values)
                )
            if statements:
                news.about[kind][subject] = statements
    stamps = {s.stamp for subjects in news.about.values() for statements in subjects.values() for s in statements}
    for stamp, signature in other.signatures.items():
        mine = own.signatures.get(stamp)
        if signature.undos > mine.undos if mine else stamp in stamps:
            news.signatures[stamp] = signature
    return news


def _notes_to_take(other: Statements, row: int, known: Mapping[int, Statement]) -> tuple[Statement, ...]:
    """Only a note's present wording travels. An earlier one follows if an undo brings it back."""
    present = {head.stamp for head in other.heads("note", row).get(VALUE, ()) if isinstance(head.value, str)}
    return tuple(
        s if s.stamp in present else s._replace(values={VALUE: journal.note_digest(s.values[VALUE])})
        for s in other.about["note"][row]
        if s.stamp not in known or (s.stamp in present and not isinstance(known[s.stamp].values[VALUE], str))
    )


def _examples_linked(joined: Statements, stamp: int) -> Statements:
    """Release 1.0 began a copy of only the examples by importing the sender's labels, as if they were given anew.

    Where this first action only repeats what then stood, it becomes a link to that, and says nothing of its own.
    """
    linked, (author, time, _) = Statements(), joined.signatures[stamp]
    for row, statements in joined.about["labels"].items():
        copied = next((s for s in statements if s.stamp == stamp and s.values), None) if len(statements) > 1 else None
        earlier = {s.stamp for s in statements if 0 < joined.signatures[s.stamp].time < time} if copied else ()
        if copied and any(joined.signatures[each].author == author for each in earlier):
            stood, said = joined.heads("labels", row, earlier), joined.values("labels", copied)
            is_repeated = all(
                [head.value for head in stood.get(key, ())] == [said[key]] for key in said.keys() - {COMPLETE}
            )
            if is_repeated and not any(
                stamp in joined.ancestors("labels", row, s) for s in statements if s.stamp in earlier
            ):
                linked.add("labels", row, Statement(stamp, tuple(sorted(earlier)), {}))
    return linked


Decided = Iterable[tuple[int, tuple[int, ...], Mapping[str, Any]]]  # a statement's topic, parents and values


def _same_topics(own: Side, other: Side, joined: Statements) -> Decided:
    """Topics of one name are one topic, unless either side has them as two."""

    def is_deleted(key: int) -> bool:
        """One whose creation was only undone may have been made again, and is the same topic then."""
        return "exists" in joined.topic_heads(key) and not exists(joined, key)

    mine, theirs = (
        {joined.topic(key): topic.name for key, topic in side.topics.items() if not is_deleted(key)}
        for side in (own, other)
    )
    for key in mine.keys() & theirs.keys():
        del mine[key], theirs[key]
    for spelling in (str, str.casefold):
        named = {spelling(name): key for key, name in mine.items()}
        for key, name in list(theirs.items()):
            if (twin := named.pop(spelling(name), None)) is not None:
                del mine[twin], theirs[key]
                yield max(key, twin), (), {SAME_AS: min(key, twin)}


def _topics_in_use(own: Side, other: Side, joined: Statements) -> Decided:
    """A topic that one side deleted stays, if the other has given verdicts on it that the first never saw."""
    for keeper, deleter in ((own, other), (other, own)):
        if doomed := {joined.topic(key): topic for key, topic in keeper.topics.items() if not exists(joined, key)}:
            judged = {
                joined.topic(field)
                for row in keeper.statements.about["labels"]
                for statement in keeper.statements.in_force("labels", row)
                if statement.stamp not in deleter.statements.signatures
                for field, value in statement.values.items()
                if value is not None
            }
            for key in sorted(judged & doomed.keys()):
                values = {name: v for name, v in topic_fields(doomed[key]).items() if v != TOPIC_DEFAULTS[name]}
                yield from ((each, joined.tips("topic", each), values) for each in joined.keys_of(key))
