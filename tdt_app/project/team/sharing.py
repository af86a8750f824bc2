"""Sharing out a queue of documents: who gets which, and a copy of the project for each person."""

import random
import re
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import combinations, cycle
from numbers import Integral, Real
from pathlib import Path

from tdt_app.author import checked_author
from tdt_app.engine.policy import UNJUDGED
from tdt_app.errors import InputError, writing
from tdt_app.language import tr
from tdt_app.progress import Progress
from tdt_app.project.files.output import whole_file
from tdt_app.project.state.teaching import said_of
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.team import merging
from tdt_app.project.upkeep import Upkeep
from tdt_app.store import Database, documents, labels, settings
from tdt_app.store import merging as stored
from tdt_app.store.browse import Query, find

MAX_PEOPLE = 50
SETTING = "part"


@dataclass(frozen=True)
class Share:
    person: str
    path: Path
    documents: int


@dataclass(frozen=True)
class Part:
    """The work that this copy was made for."""

    person: str
    topic: str | None  # None: every topic
    blind: bool
    documents: int
    left: tuple[str, ...]  # the ids of those not yet judged, in order


def share(
    workspace: Workspace,
    people: Sequence[str],
    folder: Path,
    topic: str | None,
    count: int | None,
    overlap: float,
    blind: bool,
    progress: Progress,
) -> list[Share]:
    paths = _paths(workspace, people, folder)
    if not (isinstance(overlap, Real) and 0 <= overlap <= 1):
        raise InputError(tr("The overlap must be between 0 and 1."))
    if not (count is None or (isinstance(count, Integral) and count > 0)):
        raise InputError(tr("Share out at least one document."))
    if not (queue := _queue(workspace, topic)[:count]):
        raise InputError(tr("There is no document left to judge."))
    parts = dict(zip(paths, deal(queue, len(paths), overlap, blind), strict=True))
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    # Every copy appears, or none does.
    with ExitStack() as made, tempfile.TemporaryDirectory(dir=folder, prefix=".") as scratch:
        Upkeep(workspace).hand_over(whole := Path(scratch, "whole.tdt").resolve())
        with merging.opened(whole, readonly=True) as source:
            for done, (person, rows) in enumerate(parts.items()):
                progress(done, len(parts))
                copy = Path(scratch, f"{done}.tdt").resolve()
                _make_copy(source, copy, person, rows, topic, blind)
                copy.replace(made.enter_context(whole_file(paths[person])))
    return [Share(person, paths[person], len(rows)) for person, rows in parts.items()]


def deal(queue: Sequence[int], people: int, overlap: float, shuffled: bool) -> list[list[int]]:
    """Each person's documents. A share `overlap` of them, spread along the queue, go to two: to each pair in turn."""
    parts: list[list[int]] = [[] for _ in range(people)]
    pairs = cycle(sorted(combinations(range(people), 2), key=lambda pair: (pair[1] - pair[0], pair[0] % 2)) or [(0,)])
    for place, row in enumerate(queue):
        is_doubled = round((place + 1) * overlap) > round(place * overlap)
        for part in [parts[person] for person in next(pairs)] if is_doubled else [min(parts, key=len)]:
            part.append(row)
    for person, part in enumerate(parts if shuffled else ()):  # the order would tell what the filter thinks
        random.Random(person).shuffle(part)
    return parts


def part(workspace: Workspace) -> Part | None:
    if (given := settings.get(workspace.db, SETTING)) is None:
        return None
    topics = [topic for topic in workspace.teaching.topics() if given["topic"] in (None, topic.id)]
    if given["topic"] is not None and not topics:
        return None
    present = [fields for fields in documents.fields(workspace.db, given["rows"]) if fields.id is not None]
    said = said_of(workspace.db, [fields.row for fields in present], topics)
    left = tuple(fields.id or "" for fields, own in zip(present, said, strict=True) if (own == UNJUDGED).all())
    return Part(given["person"], given["topic"] and topics[0].name, given["blind"], len(present), left)


def _paths(workspace: Workspace, people: Sequence[str], folder: Path) -> dict[str, Path]:
    names = [] if isinstance(people, str) else list(map(checked_author, people))
    files = [re.sub(r'[\\/:*?"<>|]', "_", name) for name in names]
    if not 0 < len({file.casefold() for file in files}) == len(names) <= MAX_PEOPLE:
        raise InputError(tr("Give a list of 1 to {limit} different names.", limit=MAX_PEOPLE))
    paths = {name: folder / f"{workspace.db.path.stem} - {file}.tdt" for name, file in zip(names, files, strict=True)}
    with writing(folder):
        if taken := next((path for path in paths.values() if path.exists()), None):
            raise InputError(
                tr("{path} exists already, and may hold somebody's work. Choose another folder.", path=taken)
            )
    return paths


def _queue(workspace: Workspace, topic: str | None) -> list[int]:
    if topic is not None:
        return workspace.review_order.ranking(topic).rows.tolist()
    return find(workspace.db, Query(state="unlabelled"), str)


def _make_copy(source: Workspace, path: Path, person: str, rows: list[int], topic: str | None, blind: bool) -> None:
    """A blind copy has only the topics and the person's documents. Its topics are paused, so they suggest nothing."""
    if blind:
        with merging.opened(path, readonly=False, author=person) as target:
            merging.start_from(target, source, set(rows), ["topic"])
            stored.pause_topics(target.db)
        row_there = {row: place for place, row in enumerate(sorted(rows))}  # they were added in order
        rows = [row_there[row] for row in rows]
    else:
        source.db.copy_to(path)
    with closing(Database(path, readonly=False)) as db:
        number = next((each.id for each in labels.topics(db) if each.name == (topic or "").strip()), None)
        settings.put(db, SETTING, {"person": person, "topic": number, "blind": blind, "rows": rows})
