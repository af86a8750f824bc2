"""What can be done to one topic. Every step can be undone, so none asks twice."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from tdt_app.language import tr
from tdt_app.project import Topic
from tdt_app.ui.kit import Change, Dialog, Session, TopicPicker, form
from tdt_app.ui.kit.widgets import label
from tdt_app.ui.topics.editor import BALANCE, GENERAL, RULES, TopicEditor


def fill_topic_menu(menu: QMenu, session: Session, parent: QWidget, topic: Topic) -> None:
    topics, name = session.project.topics, topic.name

    def switch(text: str, setting: str, is_on: bool) -> None:
        change: dict = {setting: not is_on}
        said = tr("Changed the topic “{name}”.", name=name)
        action = menu.addAction(
            text, lambda: session.write(lambda: topics.update(name, **change), Change.TOPICS, say=said)
        )
        action.setCheckable(True)
        action.setChecked(is_on)

    def edit(tab: int) -> None:
        TopicEditor(session, parent, topic, tab).open()

    def delete() -> None:
        said = tr("Deleted the topic “{name}”. Its documents are still here.", name=name)
        session.write(lambda: topics.delete(name), Change.TOPICS | Change.LABELS, say=said)

    menu.addAction(tr("Confirm suggestions"), lambda: session.show_view("monitor", suggestions=name))
    menu.addAction(tr("Review all of it"), lambda: session.show_view("review", topic=name))
    menu.addAction(tr("See its quality"), lambda: session.show_view("quality", topic=name))
    menu.addSeparator()
    for text, tab in ((tr("Rename or edit…"), GENERAL), (tr("Precision or recall…"), BALANCE), (tr("Rules…"), RULES)):
        menu.addAction(text, partial(edit, tab))
    menu.addSeparator()
    switch(tr("Notify me"), "notify", topic.notify)
    switch(tr("Pause"), "paused", topic.paused)
    switch(tr("Mute"), "muted", topic.muted)
    menu.addSeparator()
    menu.addAction(tr("Merge into…"), lambda: _Merge(session, parent, name).open()).setEnabled(len(session.topics) > 1)
    menu.addAction(tr("Delete topic"), delete)


class _Merge(Dialog):
    def __init__(self, session: Session, parent: QWidget, name: str) -> None:
        super().__init__(parent, tr("Merge “{name}”", name=name), tr("Merge"))
        self._session, self._name = session, name
        self.into = TopicPicker(session)
        self.into.removeItem(self.into.findData(name))
        self.body.addLayout(form((tr("Into"), self.into)))
        self.body.addWidget(label(tr("That topic takes this one's labels, keywords and rules."), "muted", wrap=True))

    def submit(self) -> None:
        topics, name, into = self._session.project.topics, self._name, self.into.value
        said = tr("Merged “{name}” into “{into}”.", name=name, into=into)
        self._session.write(lambda: topics.merge(name, into), Change.TOPICS | Change.LABELS, say=said)
        self.accept()
