"""The optional sentence model. Nothing is downloaded unless its box is ticked."""

from PySide6.QtWidgets import QCheckBox, QWidget

from tdt_app.language import tr
from tdt_app.project.routing.semantic import SUGGESTED_MODEL
from tdt_app.ui.kit import Change, FolderField, Session
from tdt_app.ui.kit.widgets import column, frame, label, row


class SemanticSettings(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(enabled=False)
        self._session = session
        self._saved: str | None = None
        self.use = QCheckBox(tr("Use a semantic model instead of the built-in word meanings (much slower)"))
        self.model = FolderField(tr("The model's name on the hub, or its folder"), SUGGESTED_MODEL)
        self.download = QCheckBox(tr("Download it from the Hugging Face hub if it is not here yet"))
        self.advice = label(
            tr("The suggested model reads only English. Your documents are never sent anywhere."), "muted", wrap=True
        )
        details = frame(column(self.model, self.download, margins=(24, 0, 0, 0)))
        details.setEnabled(False)
        self.use.toggled.connect(details.setEnabled)
        self.setLayout(column(self.use, details, row(self.advice, margins=(24, 0, 0, 0))))
        session.read(self, lambda: (session.project.semantic.is_installed, session.project.semantic.model), self._show)

    def save(self) -> None:
        session, download = self._session, self.download.isChecked()
        model = (self.model.text() or SUGGESTED_MODEL) if self.use.isChecked() else None
        if model == self._saved:
            return
        semantic = session.project.semantic
        session.job(
            tr("Changing the semantic model"),
            lambda progress: (
                semantic.enable(model, download=download, progress=progress) if model else semantic.disable()
            ),
            lambda _: session.say(tr("The semantic model is on.") if model else tr("The semantic model is off.")),
            changes=Change.SETTINGS,
        )

    def _show(self, state: tuple[bool, str | None]) -> None:
        is_installed, self._saved = state
        self.use.setChecked(self._saved is not None)
        self.model.setText(self._saved or SUGGESTED_MODEL)
        self.setEnabled(is_installed or self._saved is not None)
        if not is_installed:
            self.advice.setText(tr("This needs TDT to be installed with its “semantic” extra."))
