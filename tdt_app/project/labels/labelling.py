"""Recording the analyst's word, each verdict beside what the filter said just before it."""

import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from tdt_app.errors import InputError
from tdt_app.language import tr, trn
from tdt_app.project.labels.authorship import Cell
from tdt_app.project.labels.naming import checked_name, ensure_topics
from tdt_app.project.state.decider import Decider
from tdt_app.project.state.garbage import uncollected
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import labels as stored
from tdt_app.store.journal import Edit

# A complete label says no to every other topic. Such a no gets a row of its own only from this probability on:
# the rest are true rejections, which neither precision nor recall counts.
_WORTH_SCORING = 0.02

Said = dict[tuple[int, int], bool]  # by (topic, row)


@uncollected()
def teach(
    workspace: Workspace,
    labels: Mapping[str, Iterable[str]] | None = None,
    verdicts: Iterable[tuple[str, str, bool]] = (),
    representative: bool = False,
    origin: str = "analyst",
    name: str | None = None,
) -> int | None:
    """Complete labels, then single verdicts, as one undoable action. Returns its id, or None if nothing changed."""
    complete, single = {} if labels is None else _complete(labels), list(map(_verdict, verdicts))
    representative = checked_flag(representative)
    if not complete and not single:
        return None
    workspace.db.require_writable()
    # Imported labels train the filter, but are not used to measure it.
    decider = None if origin == "import" else workspace.filter.last() if workspace.live else workspace.filter.in_force()
    with workspace.edit(name or _action_name(complete, single)) as edit:
        labelled_rows, judged_rows = workspace.rows_of(complete), workspace.rows_of(id_ for id_, _, _ in single)
        topic = ensure_topics(workspace, edit, [*(t for ts in complete.values() for t in ts), *(v[1] for v in single)])
        said = {(v.topic, v.row): False for v in stored.verdicts(workspace.db, labelled_rows)}
        said |= {(topic[t], row): True for row, ts in zip(labelled_rows, complete.values(), strict=True) for t in ts}
        said |= {(topic[t], row): relevant for row, (_, t, relevant) in zip(judged_rows, single, strict=True)}
        record(workspace, edit, said, origin, decider, labelled_rows, representative)
    return edit.action


def record(
    workspace: Workspace,
    edit: Edit,
    said: Said,
    origin: str = "analyst",
    decider: Decider | None = None,
    labelled_rows: Sequence[int] = (),
    representative: bool = False,
) -> None:
    """Write verdicts, and mark rows as completely labelled, inside an action. They are checked against `decider`."""
    db, now = workspace.db, time.time()
    rows = sorted({row for _, row in said}.union(labelled_rows))
    before = {(v.topic, v.row): v for v in stored.verdicts(db, rows)}
    marks = {mark.row: mark for mark in stored.labelled(db, rows)}
    predictions = _predictions(workspace, decider, rows, said, labelled_rows) if decider and decider.model else {}
    # To repeat a colleague's verdict is to give one's own, which is logged. An import repeats nothing.
    repeated: list[Cell] = [(None, row) for row in labelled_rows if row in marks]
    repeated += [cell for cell, relevant in said.items() if relevant == _standing(cell, before, marks)]
    seconded = set() if origin == "import" else workspace.authorship.of_others(repeated, workspace.author)
    verdicts = []
    for (topic, row), relevant in (dict.fromkeys(predictions, False) | said).items():
        if old := before.get((topic, row)):
            if old.relevant != relevant:
                verdicts.append(old._replace(relevant=relevant, time=now))
            elif (topic, row) in seconded:
                verdicts.append(old)
        elif row in marks and topic <= marks[row].last_topic:
            # The filter has learned from this document, so what it says of it now proves nothing.
            if relevant or (topic, row) in seconded:
                verdicts.append(stored.Verdict(topic, row, relevant, now, origin, None, None))
        else:
            verdicts.append(
                stored.Verdict(topic, row, relevant, now, origin, *predictions.get((topic, row), (None, None)))
            )
    edit.put(stored.VERDICTS, verdicts)
    if labelled_rows:
        reach = (stored.last_topic(db), representative)
        unchanged = {row for row, mark in marks.items() if (mark.last_topic, mark.representative) == reach}
        unchanged -= {row for _, row in seconded}
        changed = (row for row in labelled_rows if row not in unchanged)
        edit.put(stored.LABELLED, (stored.Labelled(row, *reach, now, origin) for row in changed))


def _standing(
    cell: tuple[int, int], verdicts: Mapping[tuple[int, int], stored.Verdict], marks: Mapping[int, stored.Labelled]
) -> bool | None:
    topic, row = cell
    if cell in verdicts:
        return bool(verdicts[cell].relevant)
    return False if row in marks and topic <= marks[row].last_topic else None


def withdraw(workspace: Workspace, ids: Iterable[str], topic: str | None = None) -> None:
    """Take back what was said of these documents: for one topic, or all. A complete label's no stays a no."""
    only = None if topic is None else workspace.teaching.topic(topic).id
    with workspace.edit(tr("Clear labels")) as edit:
        rows = workspace.rows_of(ids)
        edit.remove(stored.VERDICTS, (v[:2] for v in stored.verdicts(workspace.db, rows) if only in (None, v.topic)))
        if only is None:
            edit.remove(stored.LABELLED, ([row] for row in rows))


def checked_flag(value: object) -> bool:
    """Text is refused, since "no" would count as true."""
    if not (np.isscalar(value) and value in (True, False)):
        raise InputError(tr("Give True or False, not {value!r}.", value=value))
    return bool(value)


def _predictions(
    workspace: Workspace, decider: Decider, rows: list[int], said: Said, labelled_rows: Sequence[int]
) -> dict[tuple[int, int], tuple[float, bool]]:
    outcome = workspace.rescorer.predict(decider, rows)
    wanted = (outcome.accepted | (outcome.probabilities >= _WORTH_SCORING)) & np.isin(rows, labelled_rows)[:, None]
    place, column = {row: i for i, row in enumerate(rows)}, {topic.id: i for i, topic in enumerate(decider.topics)}
    for topic, row in said:
        if topic in column:
            wanted[place[row], column[topic]] = True
    return {
        (decider.topics[c].id, rows[p]): (outcome.probabilities.item(p, c), outcome.accepted.item(p, c))
        for p, c in np.argwhere(wanted & decider.modelled).tolist()
    }


def _complete(labels: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    # `dict` would take a list of ids such as ["a1"] for the id "a" with the topic "1".
    pairs: list[Any] = list(
        labels.items() if hasattr(labels, "items") else labels if isinstance(labels, Iterable) else [labels]
    )
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise InputError(tr("Give the labels as a mapping of ids to lists of topics."))
    return {id_: _names(topics) for id_, topics in pairs}


def _names(topics: Iterable[str]) -> list[str]:
    if not isinstance(topics, Iterable) or isinstance(topics, Mapping):  # {"oil": False} is no yes
        raise InputError(tr("A document's label must be a list of topics, not {value!r}.", value=topics))
    return [checked_name(topic) for topic in ([topics] if isinstance(topics, str) else topics)]


def _verdict(verdict: Iterable) -> tuple[str, str, bool]:
    parts = tuple(verdict) if isinstance(verdict, Iterable) and not isinstance(verdict, str) else ()
    if len(parts) != 3:
        raise InputError(tr("Each verdict must be (id, topic, relevant), not {value!r}.", value=verdict))
    id_, topic, relevant = parts
    return id_, checked_name(topic), checked_flag(relevant)


def _action_name(complete: Mapping[str, list[str]], single: list[tuple[str, str, bool]]) -> str:
    kinds = {(topic, relevant) for _, topic, relevant in single}
    if not complete and len(kinds) == 1:
        ((topic, relevant),) = kinds
        return tr("Add to “{topic}”", topic=topic) if relevant else tr("Remove from “{topic}”", topic=topic)
    count = len(complete.keys() | {id_ for id_, _, _ in single})
    return trn("Label a document", "Label {count:,} documents", count)
