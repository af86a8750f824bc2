"""Repeating a colleague's edits of stories here.

Each copy finds its own stories, so a story is recognised by its documents. The statements say whose edit is the later,
and the colleague's project says what came of it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from tdt_app.project.labels.statements import VALUE, Kind
from tdt_app.project.state.workspace import Workspace
from tdt_app.project.stories import editing
from tdt_app.project.team.plan import Plan
from tdt_app.store import Database, stories
from tdt_app.store.journal import Edit


class StoryEdits:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._other = plan, plan.other.db
        self._their_row = {mine: theirs for theirs, mine in plan.rows.items()}
        self.contested = 0  # both sides made them, and this side's stand
        self._moved = [row for row, _ in self._overtaken("place", [VALUE])]
        self._marked = list(self._overtaken("story", ["name", "muted"]))

    def __len__(self) -> int:
        return len(self._moved) + len(self._marked)

    def apply(self, workspace: Workspace, edit: Edit, brought: Collection[int]) -> None:
        """`brought` are the rows that came with this merge, which follow the documents that they were with."""
        db, moved = workspace.db, set(self._moved)
        groups = defaultdict(list)
        for row, story in zip(moved, stories.of_rows(self._other, [self._their_row[r] for r in moved]), strict=True):
            groups[story].append(row)
        for story, rows in sorted(groups.items()):
            members = self._members(story)
            anchors = [row for row in members if row not in moved and row not in brought]
            rows += [row for row in members if row in brought and row not in moved]
            editing.regroup(db, edit, sorted(rows), self._home(db, anchors, rows))
        their_marks = stories.marks(self._other)
        for row, field in self._marked:
            story = stories.resolve(self._other, self._their_row[row])
            if members := self._members(story):
                ((target, _),) = Counter(stories.of_rows(db, members)).most_common(1)
                heads = self._plan.own.statements.heads("story", target).get(field, ())
                if all(head.stamp in self._plan.other.statements.signatures for head in heads):
                    value = getattr(their_marks.get(story, stories.Mark(story)), field)
                    editing.mark(workspace, edit, target, **{field: value})

    def _overtaken(self, kind: Kind, fields: Sequence[str]) -> Iterator[tuple[int, str]]:
        """The subjects and fields where nothing that stood here is left standing."""
        plan = self._plan
        for subject in filter(self._their_row.__contains__, plan.touched(kind)):
            before, after = plan.own.statements.heads(kind, subject), plan.joined.heads(kind, subject)
            for field in fields:
                old, new = ({head.stamp for head in heads.get(field, ())} for heads in (before, after))
                if old != new and not old & new:
                    yield subject, field
                elif new - old:
                    self.contested += 1

    def _members(self, their_story: int) -> list[int]:
        return [self._plan.rows[row] for row in stories.members(self._other, their_story) if row in self._plan.rows]

    def _home(self, db: Database, anchors: list[int], rows: list[int]) -> int | None:
        """The story here that most of the anchors are in, unless it is the one that `rows` were split from."""
        left, moving = set(stories.of_rows(db, rows)), set(rows)
        for story, shared in Counter(stories.of_rows(db, anchors)).most_common():
            others = [row for row in stories.members(db, story) if row in self._their_row and row not in moving]
            if story not in left or 2 * shared > len(others):
                return story
        return None
