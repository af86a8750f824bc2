"""Making and changing topics. Every change is one undoable action."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, replace

from tdt_app.engine.rules import Rules
from tdt_app.errors import InputError
from tdt_app.language import tr
from tdt_app.project.state.teaching import Topic
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import browse, documents, labels
from tdt_app.store.journal import Edit

MAX_TOPICS = 5000
MAX_NAME = 500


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
        return any(topic.name == name for topic in self)

    def __getitem__(self, name: str) -> Topic:
        return self._workspace.teaching.topic(name)

    def summaries(self) -> list[TopicSummary]:
        workspace = self._workspace
        workspace.settle()
        decider = workspace.filter.last() if workspace.live else workspace.filter.current()
        lessons, counts = workspace.teaching.lessons(), browse.topic_counts(workspace.db)
        return [
            TopicSummary(
                topic,
                int(lessons[topic.id].relevant.sum()),
                int((~lessons[topic.id].relevant).sum()),
                bool(trained),
                bool(provisional),
                *counts.get(topic.id, (0, 0, 0)),
            )
            for topic, trained, provisional in zip(decider.topics, decider.modelled, decider.provisional, strict=True)
            if topic.id in lessons
        ]

    def create(self, name: str, keywords: str | Iterable[str] = "", examples: Iterable[str] = ()) -> Topic:
        """A new topic, taught by a few keywords, by the ids of some examples, by both, or not yet."""
        from tdt_app.project.labels.labelling import record

        workspace, name = self._workspace, checked_name(name)
        with workspace.edit(tr("Create the topic “{name}”", name=name)) as edit:
            self._require_free(name)
            (topic,) = _new_topics(workspace, [name])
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
        if lean is not None and not -1 <= lean <= 1:
            raise InputError(tr("The lean must be between -1 (recall) and 1 (precision)."))
        with self._workspace.edit(tr("Change the topic “{name}”", name=name)) as edit:
            old = topic = self[name]
            if rename is not None:
                topic = replace(topic, name=checked_name(rename))
                self._require_free(topic.name, but=old)
            if keywords is not None:
                topic = replace(topic, keywords=_keywords(keywords))
            if rules is not None:
                topic = replace(topic, rules=tidy_rules(rules))
            if paused is not None and paused != topic.paused:
                topic = replace(topic, paused_at=documents.count(self._workspace.db) if paused else None)
            plain = {"lean": lean, "muted": muted, "notify": notify, "colour": colour}
            topic = replace(topic, **{field: value for field, value in plain.items() if value is not None})  # type: ignore[arg-type]
            if topic != old:
                edit.put(labels.TOPICS, [topic.as_row()])
        return topic

    def merge(self, name: str, into: str) -> Topic:
        """Fold one topic into another, which takes its verdicts, keywords and rules. A yes for either is a yes."""
        db = self._workspace.db
        with self._workspace.edit(tr("Merge “{name}” into “{into}”", name=name, into=into)) as edit:
            gone, kept = self[name], self[into]
            if gone == kept:
                raise InputError(tr("A topic cannot be merged into itself."))
            own = {verdict.row: verdict.relevant for verdict in labels.verdicts_of_topic(db, kept.id)}
            taken = (v for v in labels.verdicts_of_topic(db, gone.id) if v.relevant > own.get(v.row, -1))
            edit.put(labels.VERDICTS, [verdict._replace(topic=kept.id) for verdict in taken])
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
        with self._workspace.edit(tr("Delete the topic “{name}”", name=name)) as edit:
            edit.remove(labels.TOPICS, [[self[name].id]])

    def _require_free(self, name: str, but: Topic | None = None) -> None:
        for topic in self:
            if topic != but and topic.name.casefold() == name.casefold():
                raise InputError(tr("There is already a topic called “{name}”.", name=topic.name))


def ensure_topics(workspace: Workspace, edit: Edit, names: Iterable[str]) -> dict[str, int]:
    """Every topic's number by name, after creating those of these that do not exist."""
    numbers = {topic.name: topic.id for topic in workspace.teaching.topics()}
    if missing := [name for name in dict.fromkeys(names) if name not in numbers]:
        created = _new_topics(workspace, missing)
        edit.put(labels.TOPICS, [topic.as_row() for topic in created])
        numbers |= {topic.name: topic.id for topic in created}
    return numbers


def checked_name(name: object) -> str:
    if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME:
        raise InputError(tr("A topic's name must be text of 1 to {limit} characters.", limit=MAX_NAME))
    return name.strip().encode(errors="replace").decode()


def tidy_rules(rules: Rules) -> Rules:
    kinds = ([entries] if isinstance(entries, str) else entries for entries in astuple(rules))
    return Rules(*(tuple(dict.fromkeys(filter(None, map(str.strip, entries)))) for entries in kinds))


def _new_topics(workspace: Workspace, names: list[str]) -> list[Topic]:
    if len(workspace.teaching.topics()) + len(names) > MAX_TOPICS:
        raise InputError(tr("A project can have {limit:,} topics at most.", limit=MAX_TOPICS))
    numbers = labels.new_topic_numbers(workspace.db, len(names))
    return [Topic(number, name, colour=number - 1) for number, name in zip(numbers, names, strict=True)]


def _keywords(keywords: str | Iterable[str]) -> str:
    return keywords.strip() if isinstance(keywords, str) else ", ".join(filter(None, map(str.strip, keywords)))
