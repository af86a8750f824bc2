"""Making and changing topics. Every change is one undoable action."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from numbers import Integral, Real
from typing import Any

from tdt_app.document import well_formed
from tdt_app.engine.rules import Rules, is_void
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.project.labels.labelling import checked_flag, record
from tdt_app.project.labels.naming import checked_name, namesake, new_topics
from tdt_app.project.state.teaching import Topic
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import assignments, browse, documents, labels
from tdt_app.store.journal import Edit


@dataclass(frozen=True)
class TopicSummary:
    topic: Topic
    examples: int  # documents that the analyst put in it
    counterexamples: int  # and kept out of it
    trained: bool  # the filter knows it
    provisional: bool  # too few verdicts to vouch for its probabilities
    routed: int
    unread: int
    unsure: int


class Topics:
    """Iterate over it for the `Topic`s in order of creation, or index it by name."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def __iter__(self) -> Iterator[Topic]:
        return iter(self._workspace.teaching.topics())

    def __len__(self) -> int:
        return len(self._workspace.teaching.topics())

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and any(topic.name == name.strip() for topic in self)

    def __getitem__(self, name: str) -> Topic:
        return self._workspace.teaching.topic(name)

    def summaries(self) -> list[TopicSummary]:
        """Each topic with its counts."""
        workspace = self._workspace
        workspace.settle()
        decider = workspace.filter.last() if workspace.live else workspace.filter.current()
        by_topic, counts = workspace.teaching.labels(), browse.topic_counts(workspace.db)
        return [
            TopicSummary(
                topic,
                int(by_topic[topic.id].relevant.sum()),
                int((~by_topic[topic.id].relevant).sum()),
                bool(trained),
                bool(provisional),
                *counts.get(topic.id, (0, 0, 0)),
            )
            for topic, trained, provisional in zip(decider.topics, decider.modelled, decider.provisional, strict=True)
            if topic.id in by_topic
        ]

    def create(self, name: str, keywords: str | Iterable[str] = "", examples: Iterable[str] = ()) -> Topic:
        """A new topic, taught by a few keywords, by the ids of some examples, by both, or not yet."""
        workspace, name = self._workspace, checked_name(name)
        with workspace.edit(tr("Create the topic “{name}”", name=name)) as edit:
            self._require_free(name)
            (topic,) = new_topics(workspace, [name])
            topic = replace(topic, keywords=_keywords(keywords))
            edit.put(labels.TOPICS, [topic.as_row()])
            record(workspace, edit, {(topic.id, row): True for row in workspace.rows_of(examples)})
        return topic

    def update(
        self,
        name: str,
        *,
        rename: str | None = None,
        keywords: str | Iterable[str] | None = None,
        rules: Rules | None = None,
        lean: float | None = None,
        paused: bool | None = None,
        muted: bool | None = None,
        notify: bool | None = None,
        colour: int | None = None,
    ) -> Topic:
        """Change what is given. A paused topic keeps what it has, and catches nothing that arrives later."""
        changes: dict[str, Any] = {}
        if rename is not None:
            changes["name"] = checked_name(rename)
        if keywords is not None:
            changes["keywords"] = _keywords(keywords)
        if rules is not None:
            changes["rules"] = tidy_rules(rules)
        if lean is not None:
            if not (isinstance(lean, Real) and -1 <= lean <= 1):
                raise InputError(tr("The lean must be between -1 (recall) and 1 (precision)."))
            changes["lean"] = float(lean)
        if colour is not None:
            if not (isinstance(colour, Integral) and 0 <= colour < 2**31):
                raise InputError(tr("A colour is a place in the palette, counted from 0, not {value!r}.", value=colour))
            changes["colour"] = int(colour)
        changes |= {key: checked_flag(flag) for key, flag in (("muted", muted), ("notify", notify)) if flag is not None}
        with self._workspace.edit(tr("Change the topic “{name}”", name=name)) as edit:
            old = self[name]
            if paused is not None and checked_flag(paused) != old.paused:
                changes["paused_at"] = documents.count(self._workspace.db) if paused else None
            topic = replace(old, **changes)
            if topic != old:
                self._require_free(topic.name, but=old)
                edit.put(labels.TOPICS, [topic.as_row()])
        return topic

    def merge(self, name: str, into: str) -> Topic:
        """Fold one topic into another, which takes its verdicts, keywords and rules.

        A yes for either is a yes. Failing that, a no for either is a no, unless the document is routed to the other.
        """
        self._workspace.settle()
        with self._workspace.edit(tr("Merge “{name}” into “{into}”", name=name, into=into)) as edit:
            gone, kept = self[name], self[into]
            if gone == kept:
                raise InputError(tr("A topic cannot be merged into itself."))
            self._merge_verdicts(edit, gone, kept)
            # The merged topic is the union: a limit holds only if both topics had it.
            rules = Rules(
                kept.rules.always + gone.rules.always,
                kept.rules.require + gone.rules.require if kept.rules.require and gone.rules.require else (),
                tuple(entry for entry in kept.rules.never if entry in gone.rules.never),
            )
            kept = replace(kept, keywords=_keywords([kept.keywords, gone.keywords]), rules=tidy_rules(rules))
            edit.put(labels.TOPICS, [kept.as_row()])
            edit.remove(labels.TOPICS, [[gone.id]])
        return kept

    def delete(self, name: str) -> None:
        """Its documents stay in the project."""
        with self._workspace.edit(tr("Delete the topic “{name}”", name=name)) as edit:
            edit.remove(labels.TOPICS, [[self[name].id]])

    def _require_free(self, name: str, but: Topic | None = None) -> None:
        if (taken := namesake(self._workspace, name)) and taken != but:
            raise InputError(tr("There is already a topic called “{name}”.", name=taken.name))

    def _merge_verdicts(self, edit: Edit, gone: Topic, kept: Topic) -> None:
        db = self._workspace.db
        theirs, own = ({v.row: v for v in labels.verdicts_of_topic(db, topic.id)} for topic in (gone, kept))
        for mark in labels.labelled(db):
            if gone.id <= mark.last_topic < kept.id:  # its unspoken no reaches only the older topic
                theirs.setdefault(
                    mark.row, labels.Verdict(gone.id, mark.row, False, mark.time, mark.origin, None, None)
                )
        # A no to one of the two says nothing against the other, so it lapses for a document that is in the other.
        routed = {
            row
            for row, topic, _, accepted in assignments.of_rows(db, list(theirs.keys() ^ own.keys()))
            if accepted and topic in (gone.id, kept.id)
        }
        edit.remove(labels.VERDICTS, [(kept.id, row) for row, v in own.items() if row in routed and not v.relevant])
        taken = [
            verdict._replace(topic=kept.id)
            for row, verdict in theirs.items()
            if (verdict.relevant > own[row].relevant if row in own else verdict.relevant or row not in routed)
        ]
        edit.put(labels.VERDICTS, taken)


def tidy_rules(rules: Rules) -> Rules:
    if not isinstance(rules, Rules):
        raise InputError(tr("Give the rules as Rules, not {value!r}.", value=rules))
    kinds = [tuple(dict.fromkeys(_entries(kind))) for kind in (rules.always, rules.require, rules.never)]
    for entry in chain(*kinds):
        if is_void(entry):
            raise InputError(tr("The rule “{entry}” has no word or source to look for.", entry=entry))
    return Rules(*kinds)


def _keywords(keywords: str | Iterable[str]) -> str:
    return ", ".join(_entries(keywords))


def _entries(given: str | Iterable[str]) -> list[str]:
    """One text or several, without the blank ones."""
    entries = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(entry, str) for entry in entries):
        raise InputError(tr("Keywords and rules must be text, not {value!r}.", value=given))
    return [well_formed(entry.strip()) for entry in entries if entry.strip()]
