"""A drop-down of the project's topics that keeps itself up to date."""

from PySide6.QtCore import QSignalBlocker, Signal

from tdt_app.language import tr
from tdt_app.ui.kit.fields import Choice
from tdt_app.ui.kit.icons import dot
from tdt_app.ui.kit.session import Session


class TopicPicker(Choice):
    picked = Signal(object)  # the new value of `topic`

    def __init__(self, session: Session, everything: str = "") -> None:
        """`everything` names a first entry that stands for no one topic, such as "All topics"."""
        super().__init__(tr("Topic"), {})
        self._session, self._everything = session, everything
        self.keep_narrow(14)
        self._fill()
        self.currentIndexChanged.connect(lambda: self.picked.emit(self.topic))
        session.topics_changed.connect(self._fill)
        session.theme_changed.connect(self._fill)

    @property
    def topic(self) -> str | None:
        return self.value

    def _fill(self) -> None:
        before = self.topic
        with QSignalBlocker(self):
            self.clear()
            if self._everything:
                self.addItem(self._everything, None)
            for topic in self._session.topics:
                self.addItem(dot(self._session.colour(topic.name)), topic.name, topic.name)
            self.pick(before)
        if self.topic != before:
            self.picked.emit(self.topic)
