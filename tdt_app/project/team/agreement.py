"""Where people's verdicts differ, and how far they agree."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

from tdt_app.document import from_timestamp
from tdt_app.engine.policy import YES
from tdt_app.project.documents.captions import headlines
from tdt_app.project.labels.authorship import Judgement, stamps_by_author
from tdt_app.project.labels.statements import Statements, is_disputed
from tdt_app.project.state.teaching import said_of
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.team.exchange import Side
from tdt_app.project.team.plan import notes_of
from tdt_app.store import documents


@dataclass(frozen=True)
class Disagreement:
    """Verdicts on one document and topic that differ, each given without sight of the others."""

    id: str
    title: str
    topic: str
    relevant: bool  # the verdict that stands in this project meanwhile
    verdicts: tuple[Judgement, ...]
    notes: tuple[tuple[str, str], ...]  # (author, text)


@dataclass(frozen=True)
class Agreement:
    topic: str
    people: tuple[str, ...]  # a pair, or everyone
    documents: int  # that at least two of them judged
    all_yes: int
    all_no: int
    alpha: float | None  # Krippendorff's. None if every verdict is the same, which leaves chance unknown.

    @property
    def differing(self) -> int:
        return self.documents - self.all_yes - self.all_no


def disagreements(workspace: Workspace, topic: str | None = None) -> list[Disagreement]:
    """By topic, and then in order of arrival."""
    side, found = _side(workspace, topic), []
    statements = side.statements
    disputed = {
        row: cells
        for row in _rows_judged_twice(side)
        if (cells := {key: heads for key, heads in statements.heads("labels", row).items() if is_disputed(heads)})
    }
    rows, topics = list(disputed), workspace.teaching.topics()
    column = {each.id: place for place, each in enumerate(topics)}
    shown = zip(documents.fields(side.db, rows), headlines(side.db, rows), said_of(side.db, rows, topics), strict=True)
    for fields, title, said in shown:
        for key in disputed[fields.row].keys() & side.topics.keys():
            number, name = side.topics[key][:2]
            signed = [(statements.signatures[head.stamp], head.value) for head in disputed[fields.row][key]]
            verdicts = tuple(Judgement(name, v, s.author, from_timestamp(s.time)) for s, v in signed if v is not None)
            if number in column:
                stands, notes = bool(said[column[number]] == YES), tuple(notes_of(statements, fields.row))
                found.append((number, fields.row, Disagreement(fields.id or "", title, name, stands, verdicts, notes)))
    return [disagreement for *_, disagreement in sorted(found, key=lambda each: each[:2])]


def agreement(workspace: Workspace, topic: str | None = None) -> list[Agreement]:
    """For each topic: everyone together if they are more than two, and then each pair with a document in common."""
    side = _side(workspace, topic)
    patterns: defaultdict[int, Counter[tuple[tuple[str, bool], ...]]] = defaultdict(Counter)
    for row in _rows_judged_twice(side):
        for key, said in _before_settling(side.statements, row).items():
            if len(said) > 1:
                patterns[key][tuple(sorted(said.items()))] += 1
    found = []
    for key, stored in side.topics.items():
        people = sorted({author for pattern in patterns[key] for author, _ in pattern})
        for group in [*([tuple(people)] if len(people) > 2 else []), *combinations(people, 2)]:
            units: Counter[tuple[int, int]] = Counter()
            for pattern, count in patterns[key].items():
                if len(values := [value for author, value in pattern if author in group]) > 1:
                    units[sum(values), len(values) - sum(values)] += count
            if units:
                all_yes, all_no = (sum(n for unit, n in units.items() if not unit[other]) for other in (1, 0))
                found.append(Agreement(stored.name, group, units.total(), all_yes, all_no, alpha(units)))
    return found


def alpha(units: Mapping[tuple[int, int], int]) -> float | None:
    """Krippendorff's alpha for yes and no, from the number of documents with each count of (yeses, noes)."""
    yeses, noes = (sum(unit[side] * count for unit, count in units.items()) for side in (0, 1))
    observed = sum(count * yes * no / (yes + no - 1) for (yes, no), count in units.items())
    return 1 - (yeses + noes - 1) * observed / (yeses * noes) if yeses and noes else None


def _side(workspace: Workspace, topic: str | None) -> Side:
    only = None if topic is None else workspace.teaching.topic(topic).id
    side = Side.of(workspace)
    for key in [key for key, each in side.topics.items() if only not in (None, each.id)]:
        del side.topics[key]
    return side


def _rows_judged_twice(side: Side) -> Iterator[int]:
    rows = [row for row, statements in side.statements.about["labels"].items() if len(statements) > 1]
    return (fields.row for fields in documents.fields(side.db, rows) if fields.id is not None)


def _before_settling(statements: Statements, row: int) -> dict[int, dict[str, bool]]:
    """Each person's latest verdict on each topic, leaving out those that settled a disagreement."""
    said: defaultdict[int, dict[str, bool]] = defaultdict(dict)
    if len(stamps_by_author(statements, row)) > 1:
        for statement in statements.in_force("labels", row):
            seen = statements.heads("labels", row, statements.ancestors("labels", row, statement))
            author = statements.signatures[statement.stamp].author
            for key, value in statements.values("labels", statement).items():
                if is_disputed(seen.get(key, ())):
                    continue
                if value is None:
                    said[key].pop(author, None)
                else:
                    said[key][author] = value
    return said
