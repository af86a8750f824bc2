"""Commands with keys, and the buttons that drop a menu."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton, QToolButton, QWidget

from tdt_app.ui.kit.widgets import button, icon_button


def command(owner: QWidget, text: str, run: Callable[[], object], key: str = "", *, local: bool = False) -> QAction:
    """Its key works while `owner` is in sight; or, if `local`, while the focus is inside it.

    The key does not repeat: one held too long must not judge a dozen documents.
    """
    action = QAction(text, owner, shortcutVisibleInContextMenu=True, autoRepeat=False)
    action.setShortcut(QKeySequence(key))
    if local:
        action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    action.triggered.connect(lambda: run())
    owner.addAction(action)
    return action


def menu_button(text: str, icon: str, menu: QMenu) -> QPushButton:
    made = button(text, lambda: None, icon=icon)
    made.setMenu(menu)
    return made


def menu_icon_button(icon: str, name: str, menu: QMenu) -> QToolButton:
    made = icon_button(icon, name, lambda: None)
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made
