"""What a merge changes, in figures and in words."""

from dataclasses import dataclass

from tdt_app.language import tr
from tdt_app.project.documents.captions import headlines
from tdt_app.project.labels.statements import COMPLETE, is_disputed
from tdt_app.project.team.matching import Match
from tdt_app.project.team.plan import Plan
from tdt_app.project.team.story_edits import StoryEdits

_EXAMPLES, _NAMES = 500, 12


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

    def sentences(self) -> list[str]:
        if not self:
            return [tr("The copy holds nothing that this project lacks.")]
        lines = [
            (self.authors, tr("Work by: {names}", names=_listed(self.authors))),
            (self.documents, tr("New documents: {count:,}", count=self.documents)),
            (self.judged, tr("Documents that they judged: {count:,}", count=self.judged)),
            (self.verdicts, tr("Verdicts added, changed or taken back: {count:,}", count=self.verdicts)),
            (self.disagreements, tr("Disagreements, where yours stands: {count:,}", count=self.disagreements)),
            (self.settled, tr("Disagreements that they settled: {count:,}", count=self.settled)),
            (self.notes, tr("Notes: {count:,}", count=self.notes)),
            (self.stars, tr("Stars: {count:,}", count=self.stars)),
            (self.story_edits, tr("Edits of stories: {count:,}", count=self.story_edits)),
            (self.topics_added, tr("New topics: {names}", names=_listed(self.topics_added))),
            (self.topics_changed, tr("Changed topics: {names}", names=_listed(self.topics_changed))),
            (self.topics_removed, tr("Deleted topics: {names}", names=_listed(self.topics_removed))),
            (
                self.contested_topics,
                tr("Topics that you both changed, where yours stands: {names}", names=_listed(self.contested_topics)),
            ),
            (
                self.contested_story_edits,
                tr("Edits of stories that clash, where yours stands: {count:,}", count=self.contested_story_edits),
            ),
            (self.left_out, tr("Documents that you deleted, which stay out: {count:,}", count=self.left_out)),
        ]
        return [line for amount, line in lines if amount] or [tr("Only the record of who did what changes.")]


def summarise(plan: Plan, found: Match) -> MergeSummary:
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


def _listed(names: tuple[str, ...]) -> str:
    return ", ".join(names[:_NAMES]) + "…" * (len(names) > _NAMES)
