"""All of a topic's settings, saved as one step that can be undone."""

from PySide6.QtWidgets import QButtonGroup, QLineEdit, QTabWidget, QToolButton, QWidget

from tdt_app.language import tr
from tdt_app.project import Topic
from tdt_app.ui.kit import Change, Dialog, Session, check_box, dot, form
from tdt_app.ui.kit.widgets import column, frame, row
from tdt_app.ui.topics.balance import Balance
from tdt_app.ui.topics.rules import RuleEditor

GENERAL, BALANCE, RULES = range(3)


class TopicEditor(Dialog):
    def __init__(self, session: Session, parent: QWidget, topic: Topic, tab: int = GENERAL) -> None:
        super().__init__(parent, tr("Topic “{name}”", name=topic.name), tr("Save"), width=620)
        self._session, self._topic = session, topic
        self.name, self.keywords = QLineEdit(topic.name), QLineEdit(topic.keywords)
        self.notify = check_box(tr("Notify me when a document arrives in it"), topic.notify)
        self.paused = check_box(tr("Pause: keep what it has, and catch nothing new"), topic.paused)
        self.muted = check_box(tr("Mute: keep its catch out of the other lists, as for spam"), topic.muted)
        self.colours, swatches, series = QButtonGroup(self), row(spacing=2), session.theme.series
        for place, colour in enumerate(series):
            swatch = QToolButton()
            swatch.setIcon(dot(colour))
            swatch.setCheckable(True)
            swatch.setChecked(place == topic.colour % len(series))
            swatch.setAccessibleName(tr("Colour {number}", number=place + 1))
            self.colours.addButton(swatch, place)
            swatches.addWidget(swatch)
        swatches.addStretch()
        fields = form(
            (tr("Name"), self.name),
            (tr("Keywords"), self.keywords),
            (tr("Colour"), swatches),
            ("", self.notify),
            ("", self.paused),
            ("", self.muted),
        )
        self.balance, self.rules = Balance(session, topic), RuleEditor(session, topic)
        self.tabs = QTabWidget()
        self.tabs.addTab(frame(column(fields, None, margins=(0, 18, 0, 0))), tr("General"))
        self.tabs.addTab(self.balance, tr("Precision or recall"))
        self.tabs.addTab(self.rules, tr("Rules"))
        self.tabs.setCurrentIndex(tab)
        self.body.addWidget(self.tabs)
        (self.name, self.balance.slider, self.rules.always)[tab].setFocus()
        self.name.selectAll()

    def submit(self) -> None:
        topics, topic, colour = self._session.project.topics, self._topic, self.colours.checkedId()
        changes: dict = {
            "rename": self.name.text(),
            "keywords": self.keywords.text(),
            "rules": self.rules.rules,
            "lean": self.balance.lean,
            "paused": self.paused.isChecked(),
            "muted": self.muted.isChecked(),
            "notify": self.notify.isChecked(),
            "colour": None if colour == topic.colour % len(self._session.theme.series) else colour,
        }
        self.ok.setEnabled(False)
        self._session.write(
            lambda: topics.update(topic.name, **changes),
            Change.TOPICS,
            lambda _: self.accept(),
            owner=self,
            say=tr("Saved the topic “{name}”.", name=self.name.text().strip()),
            failed=self.show_error,
        )
