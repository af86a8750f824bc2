"""The sheet of shortcuts, which is read from the commands themselves."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QLayout, QMenu, QMenuBar

from tdt_app.language import tr
from tdt_app.ui.kit import Dialog
from tdt_app.ui.kit.widgets import column, label, row
from tdt_app.ui.shell.view_stack import ViewStack


def show_shortcuts(view_stack: ViewStack, bar: QMenuBar) -> None:
    commands = view_stack.monitor.commands
    digits = "1 – 9", tr("Into that topic, or out again")
    in_menus = [action for menu in bar.findChildren(QMenu) for action in menu.actions()]
    anywhere = [action for action in in_menus if action.shortcutContext() == Qt.ShortcutContext.WindowShortcut]
    views = ("today", "names", "stories", "review")
    today, names, stories, review = (_keys(view_stack.view(name).findChildren(QAction)) for name in views)
    columns = (
        [_group(tr("Reading"), _keys([*commands.moving, *commands.reading]))],
        [
            _group(tr("Correcting"), [digits, *_keys([*commands.correcting, commands.delete])]),
            _group(tr("In Today"), today),
        ],
        [_group(tr("In Review"), review), _group(tr("In Stories"), stories), _group(tr("In Names"), names)],
        [_group(tr("Anywhere"), _keys(anywhere))],
    )
    dialog = Dialog(view_stack, tr("Keyboard shortcuts"))
    dialog.body.addLayout(row(*(column(*groups, None, spacing=14) for groups in columns), spacing=30))
    dialog.open()


def _keys(actions: Iterable[QAction]) -> list[tuple[str, str]]:
    """A command whose text changes, as Undo's does, keeps its plain name as its data."""
    native = QKeySequence.SequenceFormat.NativeText
    named = ((action.shortcut().toString(native), action.data() or action.text().rstrip("…")) for action in actions)
    return [(key, text) for key, text in named if key]


def _group(title: str, keys: list[tuple[str, str]]) -> QLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(10)
    grid.setVerticalSpacing(2)
    for line, (key, text) in enumerate(keys):
        grid.addWidget(label(key, "key"), line, 0, Qt.AlignmentFlag.AlignRight)
        grid.addWidget(label(text), line, 1)
    grid.setColumnStretch(1, 1)
    return column(label(title, "heading"), grid, spacing=6)
