"""A review's record: what somebody who was not there needs in order to judge it."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tdt_app.engine.policy import NO, YES
from tdt_app.language import retranslated
from tdt_app.project.documents.captions import Outlets, headlines
from tdt_app.project.quality.ledger import Ledger
from tdt_app.project.quality.proof import Proof, StoppingTest
from tdt_app.project.reports import Copied
from tdt_app.project.review.criteria import criteria_of
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import Database, documents, problems
from tdt_app.store import quality as stored


@dataclass(frozen=True)
class Flow:
    """The counts of a PRISMA-style flow diagram. From `distinct` on, a group of near-duplicates counts once."""

    documents: int
    distinct: int
    screened: int
    at_random: int  # of the screened
    included: int
    excluded: dict[str, int]  # by reason, the commonest first; "" for none


@dataclass(frozen=True)
class Reviewer:
    name: str
    verdicts: int
    included: int
    first: datetime
    last: datetime


@dataclass(frozen=True)
class Entry:
    """A document and its verdict."""

    id: str
    title: str
    source: str
    included: bool
    reason: str
    judged_by: list[str]
    judged: datetime | None  # last


@dataclass(frozen=True)
class CopiedFile:
    file: str  # relative to the folder of copies
    id: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Record:
    """Paths are given from the archive's own folder down, since the record is passed on."""

    project: str
    topic: str
    made: datetime
    criteria: str
    keywords: str
    examples: int  # from outside the archive, which the review started from
    searched: dict[str, int]  # documents by folder, file or outlet, the largest first
    unreadable: dict[str, str]  # why, by file
    reviewers: list[Reviewer]
    flow: Flow
    gain_curve: list[int]  # finds after each document read, from none
    proof: Proof | None
    sample: list[str]  # the ids that the proof read, in the order drawn
    judged: list[Entry]  # in order of arrival
    manifest: list[CopiedFile]


class _Said(NamedTuple):
    author: str
    time: datetime
    relevant: bool


def included_ids(workspace: Workspace, topic: str) -> list[str]:
    ledger = Ledger(workspace)
    rows = np.flatnonzero(ledger.present & (ledger.said(workspace.teaching.topic(topic).id) == YES))
    return [fields.id or "" for fields in documents.fields(workspace.db, rows.tolist())]


def record(workspace: Workspace, name: str, copied: Copied | None) -> Record:
    db, topic, ledger = workspace.db, workspace.teaching.topic(name), Ledger(workspace)
    test, reasons = StoppingTest(db, ledger, topic.id), stored.reasons(db, topic.id)
    said, of_units = ledger.said(topic.id), ledger.said_of_units(topic.id)
    rows = np.flatnonzero(ledger.present & ((said == YES) | (said == NO))).tolist()
    sources, unreadable = stored.documents_by_source(db), problems.listed(db)
    shown = _shortener([*sources, *(problem.path for problem in unreadable)], Outlets(db))
    searched = Counter[str]()
    for source, count in sources.items():
        file = source.partition("!")[0]
        searched[shown(str(Path(file).parent) if _is_path(file) and count == 1 and file == source else file)] += count
    said_by = {
        row: [_Said(each.author, each.time, each.relevant) for each in found if each.topic == topic.name]
        for row, found in workspace.authorship.judgements(rows).items()
    }
    judged = []
    for fields, title in zip(documents.fields(db, rows), headlines(db, rows), strict=True):
        who = said_by.get(fields.row, [])
        verdict = bool(said[fields.row] == YES), reasons.get(fields.row, "")
        signed = [each.author for each in who], max((each.time for each in who), default=None)
        judged.append(Entry(fields.id or "", title, shown(fields.source or ""), *verdict, *signed))
    reason_of_unit = {ledger.unit_of[row]: reason for row, reason in reasons.items()}
    excluded = Counter(reason_of_unit.get(unit, "") for unit in np.flatnonzero(of_units == NO))
    included, labels = int((of_units == YES).sum()), workspace.teaching.labels()[topic.id]
    flow = Flow(
        documents=int(ledger.present.sum()),
        distinct=int(ledger.is_unit.sum()),
        screened=included + excluded.total(),
        at_random=len(test.sampled()) + len(ledger.audit(topic.id)[0]),
        included=included,
        excluded=dict(excluded.most_common()),
    )
    return Record(
        project=db.path.stem,
        topic=topic.name,
        made=datetime.now(UTC),
        criteria=criteria_of(workspace, name),
        keywords=topic.keywords,
        examples=int(np.isin(labels.rows[labels.relevant], np.flatnonzero(~ledger.present)).sum()),
        searched=dict(searched.most_common()),
        unreadable={shown(problem.path): retranslated(problem.message) for problem in reversed(unreadable)},
        reviewers=_reviewers(each for found in said_by.values() for each in found),
        flow=flow,
        gain_curve=ledger.gain_curve(topic.id).tolist(),
        proof=test.status(),
        sample=[fields.id or "" for fields in documents.fields(db, test.sampled().tolist())],
        judged=judged,
        manifest=list(_manifest(db, copied)) if copied else [],
    )


def _is_path(source: str) -> bool:
    return Path(source).is_absolute()


def _shortener(sources: list[str], outlets: Outlets) -> Callable[[str], str]:
    """Gives a path from the folder that holds all those on its drive, and any other source by its outlet's name."""
    folders: dict[str, set[Path]] = {}
    for path in map(Path, filter(_is_path, sources)):
        folders.setdefault(path.anchor, set()).add(Path(str(path).partition("!")[0]).parent)
    roots = {anchor: Path(os.path.commonpath(list(found))).parent for anchor, found in folders.items()}

    def shown(source: str) -> str:
        path = Path(source)
        return path.relative_to(roots[path.anchor]).as_posix() if _is_path(source) else outlets.name(None, source)

    return shown


def _reviewers(verdicts: Iterable[_Said]) -> list[Reviewer]:
    by_author: dict[str, list[_Said]] = {}
    for verdict in sorted(verdicts, key=lambda each: each.time):
        by_author.setdefault(verdict.author, []).append(verdict)
    return [
        Reviewer(name, len(own), sum(each.relevant for each in own), own[0].time, own[-1].time)
        for name, own in by_author.items()
    ]


def _manifest(db: Database, copied: Copied) -> Iterator[CopiedFile]:
    for row, path in sorted(copied.paths):
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        (fields,) = documents.fields(db, [row])
        yield CopiedFile(path.relative_to(copied.folder).as_posix(), fields.id or "", path.stat().st_size, digest)
