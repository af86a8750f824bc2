"""Name a project, and say where it is kept."""

from collections.abc import Callable
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtWidgets import QLineEdit, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Dialog, button, choose_folder, form, label, row


class NewProject(Dialog):
    def __init__(self, parent: QWidget, then: Callable[[Path], object]) -> None:
        super().__init__(parent, tr("New project"), tr("Create"), width=520)
        self._then = then
        self.name = QLineEdit(tr("My desk"))
        self.folder = QLineEdit(str(user_documents_path() / "TDT"))
        self.folder.setAccessibleName(tr("Keep it in"))
        where = row(self.folder, button(tr("Choose a folder…"), self._browse))
        self.body.addLayout(form((tr("Name"), self.name), (tr("Keep it in"), where)))
        advice = tr("Choose this computer's own disk: a network or synchronised folder is unsafe for an open project.")
        self.body.addWidget(label(advice, "muted", wrap=True))
        self.name.setFocus()
        self.name.selectAll()

    def submit(self) -> None:
        name, folder = self.name.text().strip().removesuffix(".tdt"), Path(self.folder.text().strip()).expanduser()
        if not name.strip(".") or set(name) & set('\\/:*?"<>|'):
            return self.show_error(tr("Give it a name without any of these: {signs}", signs='\\ / : * ? " < > |'))
        path = folder / f"{name}.tdt"
        try:
            if path.exists():
                return self.show_error(tr("There is already a project with that name in that folder."))
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            return self.show_error(f"{error.filename}: {error.strerror}")
        self.accept()
        self._then(path)

    def _browse(self) -> None:
        if folder := choose_folder(self, tr("Keep it in")):
            self.folder.setText(str(folder))
