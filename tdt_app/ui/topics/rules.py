"""A topic's fixed rules, which can be tried on stored documents before they are saved."""

from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QWidget

from tdt_app.language import tr
from tdt_app.project import Row, Rules, Topic
from tdt_app.project.routing.routing import RuleEffect
from tdt_app.ui.kit import Session, Table, formats, icon
from tdt_app.ui.kit.widgets import button, column, label, row

SHOWN = 50  # of those added, and of those removed


class RuleEditor(QWidget):
    def __init__(self, session: Session, topic: Topic) -> None:
        super().__init__()
        self._session, self._topic = session, topic
        self.always, self.require, self.never = boxes = [QPlainTextEdit(tabChangesFocus=True) for _ in range(3)]
        names = tr("Always include"), tr("Must contain one of"), tr("Never include")
        saved = topic.rules.always, topic.rules.require, topic.rules.never
        for box, name, entries in zip(boxes, names, saved, strict=True):
            box.setPlainText("\n".join(entries))
            box.setAccessibleName(name)
            box.setFixedHeight(78)
            box.textChanged.connect(self._forget_trial)
        self.outcome = label(wrap=True)
        self.changes = Table(tr("What the rules would change"))
        self.changes.setMinimumHeight(120)
        self.changes.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)  # the other tabs are short
        advice = tr("One word or phrase a line, or source: and part of a source's name. Your own labels outrank rules.")
        self.setLayout(
            column(
                label(advice, "muted", wrap=True),
                row(*(column(label(name), box, spacing=4) for name, box in zip(names, boxes, strict=True))),
                row(button(tr("Try the rules"), self.try_out, icon="flask-outline"), (self.outcome, 1), spacing=12),
                (self.changes, 1),
                margins=(0, 14, 0, 0),
                spacing=10,
            )
        )

    @property
    def rules(self) -> Rules:
        return Rules(*(tuple(box.toPlainText().splitlines()) for box in (self.always, self.require, self.never)))

    def _forget_trial(self) -> None:
        self.outcome.clear()
        self.changes.set_rows([])

    def try_out(self) -> None:
        project, name, rules = self._session.project, self._topic.name, self.rules

        def work() -> tuple[RuleEffect, list[Row], list[Row]]:
            effect = project.routing.try_rules(name, rules)
            return effect, project.library.rows(effect.added[:SHOWN]), project.library.rows(effect.removed[:SHOWN])

        self.outcome.setText(tr("Trying…"))
        self._session.read(self, work, self._show, key="try", failed=self.outcome.setText, lane="job")

    def _show(self, result: tuple[RuleEffect, list[Row], list[Row]]) -> None:
        effect, added, removed = result
        self.outcome.setText(
            tr(
                "Of the latest {tried}, {added} would join the topic and {removed} would leave it.",
                tried=formats.documents(effect.tried),
                added=formats.count(len(effect.added)),
                removed=formats.count(len(effect.removed)),
            )
        )
        for place, item in enumerate(self.changes.set_rows([[each.headline] for each in added + removed])):
            item.setIcon(0, icon("plus", "good") if place < len(added) else icon("minus", "bad"))
