"""Choosing the project's filter, and the reduction before it: in the Lab, and in the settings."""

from PySide6.QtWidgets import QWidget

from tdt_app.language import tr
from tdt_app.project.lab import FILTERS, REDUCTIONS, Pair, refusal
from tdt_app.ui.kit import Change, Choice, Dialog, Session, form, formats
from tdt_app.ui.kit.widgets import label


def adopt(session: Session, pair: Pair) -> None:
    session.job(
        tr("Training {method}", method=pair),
        lambda _: session.project.lab.adopt(pair),
        lambda _: session.say(tr("This project now routes with {method}.", method=pair)),
        changes=Change.SETTINGS,
    )


class MethodField(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.reducer, self.filter = (
            Choice(title, {name: formats.dotted(name, method.summary()) for name, method in table.items()})
            for title, table in ((tr("Reduction"), REDUCTIONS), (tr("Filter"), FILTERS))
        )
        for choice in (self.reducer, self.filter):
            choice.setMinimumWidth(200)
        self.filter.activated.connect(self._suit_reducer)
        self.setLayout(fields := form((tr("Filter"), self.filter), (tr("Reduction"), self.reducer)))
        fields.setContentsMargins(0, 0, 0, 0)

    @property
    def pair(self) -> Pair:
        return Pair(self.reducer.value, self.filter.value)

    def pick(self, pair: Pair) -> None:
        self.reducer.pick(pair.reducer)
        self.filter.pick(pair.filter)

    def refusal(self) -> str | None:
        return refusal(self.pair)

    def _suit_reducer(self) -> None:
        if self.refusal():
            self.reducer.pick(next(name for name in REDUCTIONS if not refusal(Pair(name, self.filter.value))))


class MethodDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, present: Pair) -> None:
        super().__init__(parent, tr("The project's filter"), tr("Use it"), width=560)
        self._session, self.method = session, MethodField()
        self.method.pick(present)
        advice = tr("Your labels stay as they are, and the other documents are routed again.")
        self.body.addWidget(label(advice, "muted"))
        self.body.addWidget(self.method)

    def submit(self) -> None:
        if reason := self.method.refusal():
            self.show_error(reason)
        else:
            adopt(self._session, self.method.pair)
            self.accept()
