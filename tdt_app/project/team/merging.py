"""Merging a colleague's copy: their documents first, and then all that they said, as one action."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.progress import Progress, silent
from tdt_app.project.documents import intake
from tdt_app.project.documents.library import stored_documents
from tdt_app.project.labels.naming import MAX_TOPICS
from tdt_app.project.labels.received import Received
from tdt_app.project.labels.statements import KINDS, Kind
from tdt_app.project.review.criteria import setting_of
from tdt_app.project.state.garbage import uncollected
from tdt_app.project.state.rescorer import PAGE
from tdt_app.project.state.withholding import follow_merges, free_ids
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.team.exchange import Side
from tdt_app.project.team.matching import Match, match
from tdt_app.project.team.plan import Plan, make_plan
from tdt_app.project.team.story_edits import StoryEdits
from tdt_app.project.team.summary import MergeSummary, summarise
from tdt_app.store import identity, journal, labels, quality, settings


@contextmanager
def opened(path: Path, readonly: bool, author: str | None = None) -> Iterator[Workspace]:
    """A copy to merge from or into, which fits no filter."""
    workspace = Workspace(path, readonly, author, live=True)
    try:
        yield workspace
    finally:
        workspace.close(settle=False)


def preview(workspace: Workspace, other: Workspace) -> MergeSummary:
    with uncollected():
        own, theirs = Side.of(workspace), Side.of(other)
        found = match(own.db, own.origins, other.db, theirs.origins)
        plan = _plan(own, theirs, found.rows | {row: -1 - row for row in found.new}, KINDS)
        return summarise(plan, found)


def merge(workspace: Workspace, other: Workspace, progress: Progress) -> MergeSummary:
    """If it is interrupted, some documents may have been added and nothing else has changed."""
    return _take(workspace, other, None, KINDS, "do", progress)


def start_from(
    new: Workspace, source: Workspace, rows: Collection[int], kinds: Collection[Kind], progress: Progress = silent
) -> None:
    """Fill an empty project with some documents, in order, and some of what was said, so that it can be merged back."""
    _take(new, source, rows, kinds, "start", progress)


def _take(
    workspace: Workspace,
    other: Workspace,
    only: Collection[int] | None,
    kinds: Collection[Kind],
    action: str,
    progress: Progress,
) -> MergeSummary:
    db = workspace.db
    db.require_writable()
    theirs = Side.of(other)
    with workspace.intake_lock:
        with workspace.authorship.replayed() as replay:
            found = match(db, replay.origins, other.db, theirs.origins, only)
        rows = found.rows | _add_documents(workspace, other, found.new, progress)
        with workspace.edit(tr("Merge “{name}”", name=other.db.path.stem), action) as edit, uncollected():
            plan = _plan(Side.of(workspace), theirs, rows, kinds)
            if summary := summarise(plan, found):
                _write(workspace, edit, plan, found)
    return summary


def _plan(own: Side, theirs: Side, rows: Mapping[int, int], kinds: Collection[Kind]) -> Plan:
    plan = make_plan(own, theirs, rows, kinds)
    if len(plan.topics) > MAX_TOPICS:
        raise InputError(tr("A project can have {limit:,} topics at most.", limit=MAX_TOPICS))
    return plan


def _add_documents(workspace: Workspace, other: Workspace, rows: list[int], progress: Progress) -> dict[int, int]:
    added: dict[int, int] = {}
    pace = intake.Pace()
    for at in range(0, len(rows), PAGE):
        progress(at, len(rows))
        theirs = rows[at : at + PAGE]
        page = stored_documents(other, theirs)
        ids = free_ids(workspace.db, [document.id or "" for document in page])
        page = [replace(document, id=id_) for document, id_ in zip(page, ids, strict=True)]
        decisions = intake.add(workspace, page, backlog=True, pace=pace)
        from_files = {each.row for each in identity.by_row(other.db, theirs) if each.stamp is not None}
        # So that the same file, if it turns up here too, is known by its content.
        identity.note_read(workspace.db, {id_: 0 for row, id_ in zip(theirs, ids, strict=True) if row in from_files})
        added |= zip(theirs, workspace.rows_of(decision.id for decision in decisions), strict=True)
    return added


def _write(workspace: Workspace, edit: journal.Edit, plan: Plan, found: Match) -> None:
    before = {topic.id: topic for topic in plan.own.topics.values()}
    created = {topic.id: key for key, topic in plan.topics.items() if topic.id not in before}
    origins = {plan.rows[row]: origin for row, origin in found.origins.items()}
    Received(plan.news, created, origins).write(edit)
    follow_merges(workspace.db, workspace.rescorer, edit.changes)  # now, so that the story edits find every document
    labels.new_topic_numbers(workspace.db, len(created))
    edit.remove(labels.TOPICS, ([number] for number in before.keys() - {t.id for t in plan.topics.values()}))
    edit.put(labels.TOPICS, (topic for topic in plan.topics.values() if topic != before.get(topic.id)))
    edit.remove(labels.VERDICTS, plan.withdrawn)
    edit.put(labels.VERDICTS, plan.verdicts)
    edit.remove(labels.LABELLED, ([row] for row in plan.unlabelled))
    edit.put(labels.LABELLED, plan.labelled)
    edit.mark(journal.STARRED, plan.stars)
    edit.mark(journal.NOTE, plan.notes)
    StoryEdits(plan).apply(workspace, edit, origins)
    _copy_explanations(plan)


def _copy_explanations(plan: Plan) -> None:
    """A review's criteria, and its reasons for a no, where this project has none. Neither is in the log."""
    db, other = plan.own.db, plan.other.db
    for key, theirs in plan.other.topics.items():
        if (topic := plan.topics.get(plan.joined.topic(key))) is None:
            continue
        if (criteria := settings.get(other, setting_of(theirs.id))) and not settings.get(db, setting_of(topic.id)):
            settings.put(db, setting_of(topic.id), criteria)
        explained = quality.reasons(db, topic.id)
        for row, reason in quality.reasons(other, theirs.id).items():
            if plan.rows.get(row) in plan.news.about["labels"] and plan.rows[row] not in explained:
                quality.put_reason(db, topic.id, [plan.rows[row]], reason)
