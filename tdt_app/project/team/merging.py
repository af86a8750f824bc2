"""Merging a colleague's copy: their documents first, and then all that they said, as one action."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.progress import Progress, silent
from tdt_app.project.documents import intake
from tdt_app.project.documents.captions import headlines
from tdt_app.project.documents.library import stored_documents
from tdt_app.project.labels.naming import MAX_TOPICS
from tdt_app.project.labels.received import Received
from tdt_app.project.labels.statements import COMPLETE, KINDS, Kind, is_disputed
from tdt_app.project.state.backlog import PAGE
from tdt_app.project.state.garbage import uncollected
from tdt_app.project.state.withholding import follow_merges, free_ids
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.team.exchange import Side
from tdt_app.project.team.matching import Match, match
from tdt_app.project.team.plan import Plan, make_plan
from tdt_app.project.team.story_edits import StoryEdits
from tdt_app.store import journal, labels

_EXAMPLES = 500


@dataclass(frozen=True)
class VerdictChange:
    title: str
    topic: str
    before: bool | None
    after: bool | None
    author: str  # of the verdict that comes in; empty if one is only taken back
    disputed: bool


@dataclass(frozen=True)
class MergeSummary:
    """What a merge changes. It is false if it changes nothing."""

    authors: tuple[str, ...] = ()  # of what comes in
    documents: int = 0  # new to this project
    judged: int = 0  # documents on which verdicts come in, whether or not they differ from this project's
    verdicts: int = 0  # added, changed or taken back
    disagreements: int = 0  # new ones
    settled: int = 0  # disagreements that the other copy had settled
    notes: int = 0
    stars: int = 0
    story_edits: int = 0
    topics_added: tuple[str, ...] = ()
    topics_changed: tuple[str, ...] = ()
    topics_removed: tuple[str, ...] = ()
    contested_topics: tuple[str, ...] = ()  # both sides changed them, and this project's version stands
    contested_story_edits: int = 0  # likewise
    left_out: int = 0  # documents that were deleted here
    examples: tuple[VerdictChange, ...] = ()  # the first few hundred: disagreements, then reversals, then the rest
    has_news: bool = False

    def __bool__(self) -> bool:
        return self.has_news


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
        return _summary(plan, found)


def merge(
    workspace: Workspace,
    other: Workspace,
    name: str,
    *,
    only: Collection[int] | None = None,
    kinds: Collection[Kind] = KINDS,
    undoable: bool = True,
    progress: Progress = silent,
) -> MergeSummary:
    """`only` and `kinds` limit it to some of the other's rows, and to some of what was said.

    If it is interrupted, some documents may have been added and nothing else has changed.
    """
    db = workspace.db
    db.require_writable()
    theirs = Side.of(other)
    with workspace.intake_lock:
        with workspace.authorship.replayed() as replay:
            found = match(db, replay.origins, other.db, theirs.origins, only)
        rows = found.rows | _add_documents(workspace, other, found.new, progress)
        with workspace.edit(name, "do" if undoable else "start") as edit, uncollected():
            plan = _plan(Side.of(workspace), theirs, rows, kinds)
            if summary := _summary(plan, found):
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
        page = stored_documents(other, rows[at : at + PAGE])
        ids = free_ids(workspace.db, [document.id or "" for document in page])
        page = [replace(document, id=id_) for document, id_ in zip(page, ids, strict=True)]
        decisions = intake.add(workspace, page, backlog=True, pace=pace)
        added |= zip(rows[at : at + PAGE], workspace.rows_of(decision.id for decision in decisions), strict=True)
    return added


def _write(workspace: Workspace, edit: journal.Edit, plan: Plan, found: Match) -> None:
    before = {topic.id: topic for topic in plan.own.topics.values()}
    created = {topic.id: key for key, topic in plan.topics.items() if topic.id not in before}
    origins = {plan.rows[row]: origin for row, origin in found.origins.items()}
    Received(plan.news, created, origins).write(edit)
    follow_merges(workspace.db, workspace.backlog, edit.changes)  # now, so that the story edits find every document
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


def _summary(plan: Plan, found: Match) -> MergeSummary:
    before, after = ({topic.id: topic for topic in topics.values()} for topics in (plan.own.topics, plan.topics))
    story_edits, news = StoryEdits(plan), plan.news
    return MergeSummary(
        authors=tuple(sorted({signature.author for signature in news.signatures.values()} - {""})),
        documents=len(found.origins),
        judged=sum(
            any(
                value is not None and (key == COMPLETE or plan.joined.topic(key) in plan.topics)
                for statement in statements
                if not plan.joined.signatures[statement.stamp].undos % 2
                for key, value in statement.values.items()
            )
            for statements in news.about["labels"].values()
        ),
        verdicts=sum(outcome.before != outcome.after for outcome in plan.outcomes),
        disagreements=sum(is_disputed(outcome.heads) for outcome in plan.outcomes),
        settled=plan.settled,
        notes=len(plan.notes),
        stars=len(plan.stars),
        story_edits=len(story_edits),
        topics_added=tuple(topic.name for number, topic in after.items() if number not in before),
        topics_changed=tuple(topic.name for number, topic in after.items() if topic != before.get(number, topic)),
        topics_removed=tuple(topic.name for number, topic in before.items() if number not in after),
        contested_topics=tuple(plan.contested_topics),
        contested_story_edits=story_edits.contested,
        left_out=len(found.deleted),
        examples=_examples(plan),
        has_news=bool(news or found.origins),
    )


def _examples(plan: Plan) -> tuple[VerdictChange, ...]:
    their_row = {mine: theirs for theirs, mine in plan.rows.items()}
    shown = [outcome for outcome in plan.outcomes if outcome.row in their_row]
    shown.sort(key=lambda o: (not is_disputed(o.heads), o.before is None, not o.after, their_row[o.row]))
    del shown[_EXAMPLES:]
    changes = []
    for outcome, title in zip(shown, headlines(plan.other.db, [their_row[o.row] for o in shown]), strict=True):
        authors = (plan.joined.signatures[head.stamp].author for head in outcome.heads if head.value != outcome.before)
        topic, author = plan.topics[outcome.topic].name, ", ".join(dict.fromkeys(authors))
        changes.append(VerdictChange(title, topic, outcome.before, outcome.after, author, is_disputed(outcome.heads)))
    return tuple(changes)
