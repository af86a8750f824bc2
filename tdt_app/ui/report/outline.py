"""A briefing's sections and items as a tree, to be ticked and put in order."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from tdt_app.language import tr
from tdt_app.ui.kit import Session, dot, theme

if TYPE_CHECKING:
    from tdt_app.project.reports import Item, Section


class Outline(QTreeWidget):
    """It changes the sections that it is given, in place."""

    edited = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self._session = session
        self._sections: list[Section] = []
        self.setAccessibleName(tr("Contents"))
        self.setHeaderLabels([tr("Contents"), "", tr("Reports")])
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.itemChanged.connect(self._ticked)

    def fill(self, sections: "list[Section]", current: object = None) -> None:
        self._sections, wanted = sections, None
        kinds = {"marked": tr("Marked"), "top": "", "new": tr("New"), "doubtful": tr("May not belong")}
        with QSignalBlocker(self):
            self.clear()
            for section in sections:
                branch = QTreeWidgetItem(self, [section.title])
                branch.setFont(0, theme.font(bold=True))
                branch.setIcon(0, dot(self._session.colour(section.title)))
                branch.setExpanded(True)
                leaves = [
                    QTreeWidgetItem(branch, [item.title, kinds[item.kind], str(item.reports)]) for item in section.items
                ]
                for node in (branch, *leaves):
                    node.setCheckState(0, Qt.CheckState.Checked if self._part(node).chosen else Qt.CheckState.Unchecked)
                    wanted = node if wanted is None or self._part(node) is current else wanted
        if wanted is not None:
            self.setCurrentItem(wanted)

    def current_part(self) -> "Section | Item | None":
        return self._part(node) if (node := self.currentItem()) else None

    def shift(self, step: int) -> None:
        """Move the current part among its siblings."""
        if (node := self.currentItem()) is None:
            return
        siblings, place = self._place(node)
        if 0 <= place + step < len(siblings):
            moved, passed = siblings[place], siblings[place + step]
            siblings[place], siblings[place + step] = passed, moved
            self.fill(self._sections, moved)
            self.edited.emit()

    def _place(self, node: QTreeWidgetItem) -> tuple[list[Any], int]:
        if (branch := node.parent()) is None:
            return self._sections, self.indexOfTopLevelItem(node)
        return self._part(branch).items, branch.indexOfChild(node)

    def _part(self, node: QTreeWidgetItem) -> Any:
        siblings, place = self._place(node)
        return siblings[place]

    def _ticked(self, node: QTreeWidgetItem) -> None:
        self._part(node).chosen = node.checkState(0) == Qt.CheckState.Checked
        self.edited.emit()
