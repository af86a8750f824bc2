"""Type a few letters to choose a topic, or to name a new one."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Dialog, Session, Table, dot, icon


class TopicChooser(Dialog):
    def __init__(self, session: Session, parent: QWidget, title: str, then: Callable[[str], object]) -> None:
        super().__init__(parent, title, tr("OK"), width=380)
        self._session, self._then = session, then
        self.field = QLineEdit(placeholderText=tr("Type a topic's name, or a new one"))
        self.field.setAccessibleName(tr("Topic"))
        self.matches = Table(tr("Topics"))
        self.matches.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.body.addWidget(self.field)
        self.body.addWidget(self.matches)
        self.field.textChanged.connect(self._narrow)
        self.field.installEventFilter(self)
        self.matches.itemClicked.connect(self.submit)
        self.field.setFocus()
        self._narrow("")

    def submit(self) -> None:
        if name := self.matches.current_key():
            self.accept()
            self._then(name)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            return QApplication.sendEvent(self.matches, event) or True
        return False

    def _narrow(self, text: str) -> None:
        typed = text.strip().casefold()
        names = [topic.name for topic in self._session.topics if typed in topic.name.casefold()]
        names.sort(key=lambda name: (name.casefold() != typed, not name.casefold().startswith(typed)))
        new = [text.strip()] if typed and typed not in map(str.casefold, names) else []
        cells = [[name] for name in names] + [[tr("New topic “{name}”", name=name)] for name in new]
        for item, name in zip(self.matches.set_rows(cells, names + new), names + new, strict=True):
            item.setIcon(0, icon("plus", "accent") if name in new else dot(self._session.colour(name)))
        self.matches.choose(next(iter(names + new), None))
        self.ok.setEnabled(bool(cells))
