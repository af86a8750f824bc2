"""What each person has said, in a form that copies of a project can exchange in any order and still agree.

A statement gives values to the fields of one subject, and names the statements that its author had in front of them.
Each field is thus a multi-value register (Shapiro and others, 2011): its *heads* are the statements that nobody has
since overruled, and two heads that differ were made without knowledge of each other. No clock is compared.
"""

from collections.abc import Collection, Iterable, Mapping
from graphlib import TopologicalSorter
from hashlib import blake2b
from typing import Any, Literal, NamedTuple

# The subject of a "topic" statement is the topic's key. That of all others is a row, which is also a story's id.
Kind = Literal["labels", "star", "note", "place", "story", "topic"]
KINDS: tuple[Kind, ...] = ("labels", "star", "note", "place", "story", "topic")

# The fields of "labels" are topics' keys, and this one: None, or else whether the complete label is representative.
COMPLETE = "complete"
VALUE = "value"  # the one field of a star, a note and a place
SAME_AS = "same as"  # the key of a topic that was made separately under the same name


class Signature(NamedTuple):
    """Of the action that made some statements."""

    author: str
    time: float
    undos: int = 0  # how often it has been undone or redone: odd while it is undone. The higher count is the later.


UNSIGNED = Signature("", 0.0)


class Statement(NamedTuple):
    stamp: int  # the action's, which is the same in every copy
    parents: tuple[int, ...]
    values: Mapping[Any, Any]  # None takes a value back
    scope: frozenset[int] = frozenset()  # the topics that a complete label, or its withdrawal, speaks for


class Head(NamedTuple):
    stamp: int
    value: Any


Heads = dict[Any, list[Head]]  # by field


def stamp_of(*parts: object) -> int:
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=8).digest(), signed=True)


def is_disputed(heads: Iterable[Head]) -> bool:
    return len({head.value for head in heads} - {None}) > 1


def _joined(old: tuple[Statement, ...], new: tuple[Statement, ...]) -> tuple[Statement, ...]:
    """A new statement replaces one with its stamp, and may have other parents."""
    joined = {statement.stamp: statement for statement in (*old, *new)}
    if len(joined) == len(old) + len(new):
        return (*old, *new)
    order = TopologicalSorter({stamp: statement.parents for stamp, statement in joined.items()}).static_order()
    return tuple(joined[stamp] for stamp in order if stamp in joined)


class Statements:
    def __init__(self) -> None:
        self.signatures: dict[int, Signature] = {}
        # Each subject's statements come after their parents. The tuples are replaced, so that copies may share them.
        self.about: dict[Kind, dict[int, tuple[Statement, ...]]] = {kind: {} for kind in KINDS}
        self._first_key: dict[int, int] = {}

    def __bool__(self) -> bool:
        return bool(self.signatures) or any(self.about.values())

    def copy(self) -> "Statements":
        made = Statements()
        made.take(self)
        return made

    def add(self, kind: Kind, subject: int, statement: Statement) -> None:
        self.about[kind][subject] = (*self.about[kind].get(subject, ()), statement)

    def take(self, news: "Statements") -> None:
        """Add another copy's statements. An action is then undone here if it is there."""
        for stamp, signature in news.signatures.items():
            if (known := self.signatures.get(stamp)) and known.undos > signature.undos:
                signature = known._replace(undos=known.undos + (known.undos - signature.undos) % 2)
            self.signatures[stamp] = signature
        for kind, subjects in news.about.items():
            own = self.about[kind]
            for subject, new in subjects.items():
                own[subject] = _joined(own[subject], new) if subject in own else new
        self.link_topics()

    def link_topics(self) -> None:
        """Work out which keys are one topic's, after statements have come or gone."""
        first: dict[int, int] = {}
        for key, statements in self.about["topic"].items():
            for other in (s.values[SAME_AS] for s in statements if SAME_AS in s.values):
                pair = first.get(key, key), first.get(other, other)
                first = {each: min(pair) if root in pair else root for each, root in first.items()}
                first[max(pair)] = min(pair)
        self._first_key = first

    def topic(self, key: int) -> int:
        """The one key that stands for all of a topic's keys."""
        return self._first_key.get(key, key)

    def keys_of(self, key: int) -> list[int]:
        first = self.topic(key)
        return sorted({first, *(each for each, root in self._first_key.items() if root == first)})

    def in_force(self, kind: Kind, subject: int) -> list[Statement]:
        return [s for s in self.about[kind].get(subject, ()) if not self.signatures[s.stamp].undos % 2]

    def tips(self, kind: Kind, subject: int) -> tuple[int, ...]:
        """The parents of the next statement."""
        if subject not in self.about[kind]:
            return ()
        statements = self.in_force(kind, subject)
        covered = {parent for statement in statements for parent in statement.parents}
        return tuple(statement.stamp for statement in statements if statement.stamp not in covered)

    def ancestors(self, kind: Kind, subject: int, statement: Statement) -> set[int]:
        found: set[int] = set()
        if waiting := list(statement.parents):
            parents = {each.stamp: each.parents for each in self.about[kind][subject]}
            while waiting:
                if (stamp := waiting.pop()) not in found:
                    found.add(stamp)
                    waiting += parents.get(stamp, ())
        return found

    def heads(self, kind: Kind, subject: int, among: Collection[int] | None = None) -> Heads:
        """Each field's heads, oldest first; of all the statements in force, or of those with these stamps."""
        found: Heads = {}
        statements = [s for s in self.in_force(kind, subject) if among is None or s.stamp in among]
        for statement in statements:
            seen = self.ancestors(kind, subject, statement)
            for field, value in self.values(kind, statement).items():
                standing = [head for head in found[field] if head.stamp not in seen] if field in found else []
                found[field] = self._by_time([*standing, Head(statement.stamp, value)])
        return found

    def topic_heads(self, key: int) -> Heads:
        found: Heads = {}
        for each in self.keys_of(key):
            for field, heads in self.heads("topic", each).items():
                found[field] = self._by_time([*found.get(field, ()), *heads])
        return found

    def values(self, kind: Kind, statement: Statement) -> Mapping[Any, Any]:
        """For labels, with all that a complete label implies, and under one key for each topic."""
        if kind != "labels" or not (statement.scope or self._first_key):
            return statement.values
        implied = None if statement.values.get(COMPLETE) is None else False
        said = dict.fromkeys(statement.scope, implied) | dict(statement.values)
        for key in said.keys() & self._first_key.keys():
            both = {said.pop(key), said.get(self.topic(key))} - {None}
            said[self.topic(key)] = any(both) if both else None
        return said

    def _by_time(self, heads: list[Head]) -> list[Head]:
        return heads if len(heads) == 1 else sorted(heads, key=lambda h: (self.signatures[h.stamp].time, h.stamp))
