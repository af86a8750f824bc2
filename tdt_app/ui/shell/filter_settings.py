"""The project's own page of the settings: which filter routes its documents."""

from PySide6.QtWidgets import QComboBox, QWidget

from tdt_app.language import tr
from tdt_app.project.lab import FILTERS, REDUCTIONS, Pair, refusal
from tdt_app.ui.kit import Change, Session, column, form, label
from tdt_app.ui.shell.semantic_settings import SemanticSettings


class FilterSettings(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(enabled=False)
        self._session = session
        self._saved: tuple[str, str] | None = None
        self.reducer, self.filter = QComboBox(maxVisibleItems=20), QComboBox(maxVisibleItems=20)
        for box, table in ((self.reducer, REDUCTIONS), (self.filter, FILTERS)):
            box.setMinimumWidth(200)
            for name, method in table.items():
                box.addItem(f"{name}  ·  {method.summary()}", name)
        self.filter.activated.connect(self._suit_reducer)
        advice = label(
            tr("Leave this on auto, unless the Lab shows that another does better on your labels."), "muted", wrap=True
        )
        fields = form((tr("Filter"), self.filter), (tr("Reduction"), self.reducer))
        self.semantic = SemanticSettings(session)
        self.setLayout(column(advice, fields, self.semantic, None, margins=(0, 14, 0, 0), spacing=12))
        session.read(self, lambda: session.project.routing.method, self._show)

    @property
    def pair(self) -> Pair:
        return Pair(self.reducer.currentData(), self.filter.currentData())

    def refusal(self) -> str | None:
        return refusal(self.pair)

    def save(self) -> None:
        pair, session = self.pair, self._session
        self.semantic.save()
        if self._saved and pair != self._saved:
            said = tr("This project now routes with {method}.", method=pair)
            title = tr("Changing the filter")
            session.job(
                title, lambda _: session.project.lab.adopt(pair), lambda _: session.say(said), changes=Change.SETTINGS
            )

    def _show(self, method: tuple[str, str]) -> None:
        self._saved = method
        for box, name in zip((self.reducer, self.filter), method, strict=True):
            box.setCurrentIndex(box.findData(name))
        self.setEnabled(True)

    def _suit_reducer(self) -> None:
        if self.refusal():
            suits = (name for name in REDUCTIONS if not refusal(self.pair._replace(reducer=name)))
            self.reducer.setCurrentIndex(self.reducer.findData(next(suits)))
