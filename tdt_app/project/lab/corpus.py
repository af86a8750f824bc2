"""Labelled documents to compare methods on: read from files, or taken from a project."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tdt_app.document import timestamp
from tdt_app.engine.policy import UNJUDGED
from tdt_app.engine.terms import Bags, count_terms
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.progress import Progress
from tdt_app.project.state.workspace import Workspace
from tdt_app.sources import Columns, Problem, Record, read_paths
from tdt_app.store import documents

MOST_TOPICS = 500
_MOST_LABELLED, _MOST_UNLABELLED = 20_000, 2000  # of a project, the most recent
_TRAINING = ("train", "training", "训练", "训练集")
_TESTING = (("test", "testing", "测试", "测试集"), ("dev", "val", "valid", "validation", "验证", "验证集"))


@dataclass
class Corpus:
    topics: list[str]
    bags: Bags
    labels: np.ndarray  # documents × topics
    truth: np.ndarray
    dates: list[float | None]
    splits: list[str]
    exclusive: bool = False
    representative: bool = True
    notes: list[str] = field(default_factory=list)
    sources: Sequence[Path] = ()

    def own_split(self) -> tuple[np.ndarray, np.ndarray] | None:
        """The training and test rows that the corpus names, if it names both. Validation can stand in for test."""
        train, judged = np.isin(self.splits, _TRAINING), (self.labels != UNJUDGED).any(axis=1)
        for names in _TESTING:
            if (test := np.isin(self.splits, names) & judged).any() and (train & judged).any():
                return np.flatnonzero(train), np.flatnonzero(test)
        return None

    def time_order(self) -> np.ndarray:
        """An undated document stays behind the one before it."""
        dates, last = [], -np.inf
        for date in self.dates:
            dates.append(last := last if date is None else date)
        return np.argsort(dates, kind="stable")


def read_corpus(
    paths: Sequence[Path], columns: Columns | None, progress: Progress, on_problem: Callable[[Problem], None]
) -> Corpus:
    """Labels are found as `tdt learn` finds them. A document listed twice has both rows' topics."""
    found: dict[tuple, list[Record]] = {}
    for read in read_paths(paths, columns):
        if isinstance(read, Problem):
            on_problem(read)
            continue
        for record in read:
            found.setdefault((record.document.id, record.document.text, _split(record)), []).append(record)
        progress(len(found), None)
    said = [[_said(record) for record in records] for records in found.values()]
    spellings: dict[str, str] = {}
    for name in (name for rows in said for verdicts, _ in rows for name, relevant in verdicts.items() if relevant):
        spellings.setdefault(_key(name), name.strip())
    if not spellings:
        raise InputError(tr("No labels were found. Name their column, or put each topic's files in a subfolder."))
    _check_size(len(spellings))
    column = {key: index for index, key in enumerate(sorted(spellings))}
    labels = np.full((len(found), len(column)), UNJUDGED, np.int8)
    for cells, rows in zip(labels, said, strict=True):
        cells[:] = 0 if any(complete for _, complete in rows) else UNJUDGED
        for name, relevant in (verdict for verdicts, _ in rows for verdict in verdicts.items()):
            if (index := column.get(_key(name))) is not None:
                cells[index] = max(cells[index], relevant)
    firsts = [records[0].document for records in found.values()]
    judged = labels[(labels != UNJUDGED).any(axis=1)]
    truth, notes = _filled_in(labels)
    return Corpus(
        [spellings[key] for key in column],
        count_terms([first.title or "" for first in firsts], [first.text for first in firsts]),
        labels,
        truth,
        [timestamp(first.date) for first in firsts],
        [split for *_, split in found],
        exclusive=bool((judged >= 0).all() and (judged.sum(axis=1) == 1).all()),
        representative=bool((judged >= 0).all()),
        notes=notes,
        sources=paths,
    )


def project_corpus(workspace: Workspace) -> Corpus:
    topics, by_topic = workspace.teaching.snapshot()
    taught = [(topic.name, by_topic[topic.id]) for topic in topics if by_topic[topic.id].relevant.any()]
    if not taught:
        raise InputError(tr("No topic has an example yet. Label a few documents first."))
    _check_size(len(taught))
    judged = np.unique(np.concatenate([own_labels.rows for _, own_labels in taught]))
    others = np.setdiff1d(documents.current(workspace.db, 0, documents.count(workspace.db)), judged)
    rows = np.union1d(judged[-_MOST_LABELLED:], others[-_MOST_UNLABELLED:]).astype(np.int64)
    labels = np.full((len(rows), len(taught)), UNJUDGED, np.int8)
    for cells, (_, own_labels) in zip(labels.T, taught, strict=True):
        _, here, there = np.intersect1d(rows, own_labels.rows, return_indices=True)
        cells[here] = own_labels.relevant[there]
    truth, notes = _filled_in(labels)
    representative = any(own_labels.representative.any() for _, own_labels in taught)
    if not representative:
        notes.append(tr("These figures rank the methods on your labelled documents. The stream may be harder."))
    if len(judged) > _MOST_LABELLED:
        notes.append(tr("Only the latest {count} labelled documents were used.", count=_MOST_LABELLED))
    dates = [each.date or each.arrived for each in documents.fields(workspace.db, rows.tolist())]
    names, bags = [name for name, _ in taught], workspace.terms.bags(rows, keep=False)
    return Corpus(
        names, bags, labels, truth, list(dates), [""] * len(rows), False, representative, notes, [workspace.db.path]
    )


def _filled_in(labels: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Were unjudged cells all ignored, examples alone would show no false alarm, and accepting everything would win."""
    assumed = (labels == UNJUDGED) & (labels == 1).any(axis=1, keepdims=True)
    note = tr("An example of one topic counts as outside the topics that it was not judged for.")
    return np.where(assumed, 0, labels), [note] if assumed.any() else []


def _check_size(topics: int) -> None:
    if topics > MOST_TOPICS:
        raise InputError(
            tr("There are {count} topics, and the Lab compares at most {limit}.", count=topics, limit=MOST_TOPICS)
        )


def _said(record: Record) -> tuple[dict[str, bool], bool]:
    """Its verdicts by topic, and whether it is in no other topic."""
    names = [record.folder] if record.labels is None and record.folder and not record.verdicts else record.labels
    return dict.fromkeys(names or (), True) | dict(record.verdicts), names is not None and not record.verdicts


def _split(record: Record) -> str:
    return next((_key(str(value)) for name, value in (record.document.meta or {}).items() if _key(name) == "split"), "")


def _key(name: str) -> str:
    return name.strip().casefold()
