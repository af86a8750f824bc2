"""Name a project, and say where it is kept."""

from collections.abc import Callable
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtWidgets import QLineEdit, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Dialog, FolderField, form
from tdt_app.ui.kit.runner import sentence
from tdt_app.ui.kit.widgets import label


class NewProject(Dialog):
    def __init__(self, parent: QWidget, then: Callable[[Path], object]) -> None:
        super().__init__(parent, tr("New project"), tr("Create"), width=580)
        self._then = then
        self.name = QLineEdit(tr("My desk"))
        self.folder = FolderField(tr("Keep it in"), str(user_documents_path() / "TDT"))
        self.body.addLayout(form((tr("Name"), self.name), (tr("Keep it in"), self.folder)))
        advice = tr("Choose this computer's own disk: a network or synchronised folder is unsafe for an open project.")
        self.body.addWidget(label(advice, "muted", wrap=True))
        self.name.setFocus()
        self.name.selectAll()

    def submit(self) -> None:
        name, folder = self.name.text().strip().removesuffix(".tdt"), Path(self.folder.text()).expanduser()
        if not name.strip(".") or set(name) & set('\\/:*?"<>|'):
            return self.show_error(tr("Give it a name without any of these: {signs}", signs='\\ / : * ? " < > |'))
        path = folder / f"{name}.tdt"
        try:
            if path.exists():
                return self.show_error(tr("There is already a project with that name in that folder."))
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            return self.show_error(sentence(error))
        self.accept()
        self._then(path)
