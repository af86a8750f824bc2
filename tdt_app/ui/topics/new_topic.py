"""Start a topic from a name and keywords, from examples, or from both."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from tdt_app.language import tr
from tdt_app.project import Topic
from tdt_app.ui.kit import Change, Dialog, Session, check_box, form, formats
from tdt_app.ui.kit.widgets import label


class NewTopic(Dialog):
    def __init__(
        self, session: Session, parent: QWidget, rows: list[int], as_examples: bool, then: Callable[[Topic], object]
    ) -> None:
        """`rows` are the selected documents, offered as examples."""
        super().__init__(parent, tr("New topic"), tr("Create"), width=500)
        self._session, self._rows, self._then = session, rows, then
        self.name = QLineEdit(placeholderText=tr("As broad as “Energy”, or as narrow as one trial"))
        self.keywords = QLineEdit(placeholderText=tr("Optional, such as: oil, pipeline, power grid"))
        text = tr("Use what is selected as examples ({documents})", documents=formats.documents(len(rows)))
        self.examples = check_box(text, as_examples and bool(rows))
        self.body.addLayout(form((tr("Name"), self.name), (tr("Keywords"), self.keywords)))
        self.body.addWidget(self.examples)
        self.examples.setVisible(bool(rows))
        advice = tr(
            "Keywords only get the topic started. It then learns from the documents that you accept and reject."
        )
        self.body.addWidget(label(advice, "muted", wrap=True))
        self.name.setFocus()

    def submit(self) -> None:
        project, name, keywords = self._session.project, self.name.text(), self.keywords.text()
        rows = self._rows if self.examples.isChecked() else []
        self.ok.setEnabled(False)
        self._session.rerouter.judged = set(rows)
        self._session.write(
            # With nothing else to go by, the name is the keyword.
            lambda: project.topics.create(
                name, keywords.strip() or ("" if rows else name), project.library.ids_of(rows)
            ),
            Change.TOPICS | Change.LABELS,
            self._created,
            owner=self,
            say=tr("Created the topic “{name}”.", name=name.strip()),
            failed=self.show_error,
        )

    def _created(self, topic: Topic) -> None:
        self.accept()
        self._then(topic)
