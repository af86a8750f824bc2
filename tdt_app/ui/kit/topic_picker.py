"""A drop-down of the project's topics that keeps itself up to date."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox

from tdt_app.language import tr
from tdt_app.ui.kit.icons import dot
from tdt_app.ui.kit.session import Session


class TopicPicker(QComboBox):
    picked = Signal(object)  # the new value of `topic`

    def __init__(self, session: Session, everything: str = "") -> None:
        """`everything` names a first entry that stands for no one topic, such as "All topics"."""
        super().__init__(maxVisibleItems=20, minimumContentsLength=14)
        self._session, self._everything = session, everything
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setAccessibleName(tr("Topic"))
        self._fill()
        self.currentIndexChanged.connect(lambda: self.picked.emit(self.topic))
        session.topics_changed.connect(self._fill)
        session.theme_changed.connect(self._fill)

    @property
    def topic(self) -> str | None:
        return self.currentData()

    def pick(self, topic: str | None) -> None:
        self.setCurrentIndex(max(self.findData(topic), 0))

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
