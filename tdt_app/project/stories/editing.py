"""The analyst's edits, each one undoable action. Every story that one touches gets a mark, which pins it."""

from collections.abc import Iterable, Sequence
from numbers import Integral

from tdt_app.document import well_formed
from tdt_app.errors import InputError, NotFoundError
from tdt_app.language import tr
from tdt_app.project.state.workspace import Workspace
from tdt_app.store import Database, documents, stories
from tdt_app.store.journal import Edit
from tdt_app.store.stories import Mark

MAX_NAME = 300


def resolve(db: Database, story: int) -> int:
    """The id under which this story's documents are now."""
    if isinstance(story, Integral) and 0 <= story < documents.count(db):
        found = stories.resolve(db, int(story))
        if stories.members(db, found):
            return found
    raise NotFoundError(tr("There is no story {story}.", story=story))


def merge(workspace: Workspace, ids: Iterable[int]) -> int:
    db = workspace.db
    with workspace.edit(tr("Merge stories")) as edit:
        survivor, *absorbed = list(dict.fromkeys(resolve(db, id_) for id_ in ids)) or [-1]
        if not absorbed:
            raise InputError(tr("Choose at least two different stories to merge."))
        marks = stories.marks(db)
        merged = [marks.get(id_, Mark(id_)) for id_ in (survivor, *absorbed)]
        _place(db, edit, [row for id_ in absorbed for row in stories.members(db, id_)], survivor)
        name = next((mark.name for mark in merged if mark.name), None)
        edit.put(stories.MARKS, [Mark(survivor, name, all(mark.muted for mark in merged))])
    return survivor


def move(workspace: Workspace, ids: Iterable[str], story: int) -> None:
    with workspace.edit(tr("Move to another story")) as edit:
        _place(workspace.db, edit, workspace.rows_of(ids), resolve(workspace.db, story))


def split(workspace: Workspace, ids: Iterable[str]) -> int:
    db = workspace.db
    with workspace.edit(tr("Split a story")) as edit:
        rows = sorted(set(workspace.rows_of(ids)))
        formers = set(stories.of_rows(db, rows))
        if not rows or (len(formers) == 1 and len(stories.members(db, min(formers))) == len(rows)):
            raise InputError(tr("Choose some of a story's documents, but not all, to split them off."))
        return _found(db, edit, rows)


def regroup(db: Database, edit: Edit, rows: list[int], story: int | None) -> None:
    """Put documents in a story, or with None in one of their own. The next step of the same action sees the result."""
    done = len(edit.changes)
    if story is not None:
        _place(db, edit, rows, story)
    elif stories.members(db, stories.of_rows(db, rows[:1])[0]) != rows:
        _found(db, edit, rows)
    for change in edit.changes[done:]:
        if change.table == stories.PLACEMENTS:
            stories.apply_placements(db, change)


def mark(workspace: Workspace, edit: Edit, story: int, **fields: object) -> None:
    story = resolve(workspace.db, story)
    old = stories.marks(workspace.db).get(story, Mark(story))
    if (new := old._replace(**fields)) != old:  # type: ignore[arg-type]
        edit.put(stories.MARKS, [new])


def checked_name(name: str | None) -> str | None:
    if name is not None and (not isinstance(name, str) or len(name) > MAX_NAME):
        raise InputError(tr("A story's name must be text of at most {limit} characters.", limit=MAX_NAME))
    return " ".join(well_formed(name or "").split()) or None


def _found(db: Database, edit: Edit, rows: list[int]) -> int:
    formers = set(stories.of_rows(db, rows))
    others = [row for former in formers for row in stories.members(db, former)]
    if (story := stories.unused_id(db, rows + others)) is None:  # every document is a story of its own
        story = min(formers)
    edit.remove(stories.MERGES, [[story]])
    edit.put(stories.MARKS, [Mark(story)])
    _place(db, edit, rows, story)
    return story


def _place(db: Database, edit: Edit, rows: Sequence[int], story: int) -> None:
    moved = {row: former for row, former in zip(rows, stories.of_rows(db, rows), strict=True) if former != story}
    formers, marks = set(moved.values()), stories.marks(db)
    emptied = [former for former in formers if moved.keys() >= set(stories.members(db, former))]
    edit.put(stories.MARKS, [Mark(id_) for id_ in (*formers, story) if moved and id_ not in marks])
    edit.remove(stories.MARKS, [[former] for former in emptied])
    edit.put(stories.MERGES, [(former, story) for former in emptied])
    edit.put(stories.PLACEMENTS, [(row, story, former) for row, former in moved.items()])
