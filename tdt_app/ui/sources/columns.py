"""Which column holds what, with the table as it would be read."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QHeaderView, QWidget

from tdt_app.language import tr
from tdt_app.project import Columns
from tdt_app.project.sources import Preview
from tdt_app.ui.kit import Choice, Dialog, Session, Table
from tdt_app.ui.kit.widgets import ElidedLabel, column, label
from tdt_app.ui.sources.encodings import encodings

_SHOWN_CHARACTERS = 200
_WIDTHS = {0: 90, 1: 170, 3: 130, 4: 110}


class ColumnMapper(QWidget):
    shown = Signal(object)  # a Preview, or None when there is no table

    def __init__(self, session: Session, paths: Sequence[str | Path], columns: Columns) -> None:
        super().__init__()
        self._session, self._paths = session, paths
        self._chosen = {role: getattr(columns, role) for role in (*_role_names(), "date_order", "encoding")}
        self.file = ElidedLabel(tr("Reading…"), "muted")
        names = _role_names() | {"date_order": tr("Date order"), "encoding": tr("Encoding")}
        self.pickers = {role: Choice(name, {}) for role, name in names.items()}
        grid = QGridLayout()
        grid.setHorizontalSpacing(10)
        for position, (role, name) in enumerate(names.items()):
            picker = self.pickers[role]
            picker.keep_narrow(0)
            picker.activated.connect(lambda _, role=role: self._note_choice(role))
            grid.addWidget(label(name), position // 3, position % 3 * 2)
            grid.addWidget(picker, position // 3, position % 3 * 2 + 1)
            grid.setColumnStretch(position % 3 * 2 + 1, 1)
        self.table = Table(tr("Preview"), [tr("Id"), tr("Title"), tr("Text"), tr("Date"), tr("Labels")], stretch=2)
        self.table.setMinimumHeight(230)
        for index, width in _WIDTHS.items():
            self.table.header().setSectionResizeMode(index, QHeaderView.ResizeMode.Interactive)
            self.table.setColumnWidth(index, width)
        self.question = label(role="warning", wrap=True)
        self.kept = ElidedLabel(role="muted")
        self.setLayout(column(self.file, grid, self.question, (self.table, 1), self.kept, spacing=10))

    def columns(self) -> Columns:
        return Columns(**self._chosen)

    def read(self) -> None:
        session, paths, columns = self._session, self._paths, self.columns()
        session.read(self, lambda: session.project.sources.preview(paths, columns), self.show_preview, key="preview")

    def show_preview(self, preview: Preview | None) -> None:
        self.setEnabled(preview is not None)
        self.file.setText(preview.path if preview else tr("There is no table here yet."))
        self.question.setText(preview.problem.message if preview and preview.problem else "")
        self.question.setVisible(bool(self.question.text()))
        if preview:
            self._offer(preview)
            self.table.set_rows(
                [[" ".join(cell[:_SHOWN_CHARACTERS].split()) for cell in cells] for cells in preview.rows]
            )
            others = [name for name in preview.names if name not in preview.roles.values()]
            self.kept.setText(tr("Also kept: {names}", names=", ".join(others)) if others else "")
        self.shown.emit(preview)

    def _offer(self, preview: Preview) -> None:
        orders = {None: tr("Automatic"), "dmy": tr("Day first"), "mdy": tr("Month first"), "ymd": tr("Year first")}
        self.pickers["date_order"].offer(orders, self._chosen["date_order"])
        self.pickers["encoding"].offer(encodings(self._chosen["encoding"]), self._chosen["encoding"])
        columns = {"": tr("No column")} | {name: name for name in preview.names}
        for role in _role_names():
            self.pickers[role].offer(columns, preview.roles.get(role, ""))

    def _note_choice(self, role: str) -> None:
        value = self.pickers[role].value
        # A column can have only one role.
        self._chosen = {other: None if value and name == value else name for other, name in self._chosen.items()}
        self._chosen[role] = value
        self.read()


class ColumnsDialog(Dialog):
    def __init__(
        self,
        session: Session,
        parent: QWidget,
        paths: Sequence[str | Path],
        columns: Columns,
        then: Callable[[Columns], object],
    ) -> None:
        super().__init__(parent, tr("Columns"), tr("Use these columns"), width=860)
        self._then = then
        self.mapper = ColumnMapper(session, paths, columns)
        self.body.addWidget(self.mapper)
        self.mapper.read()

    def submit(self) -> None:
        self._then(self.mapper.columns())
        self.accept()


def _role_names() -> dict[str, str]:
    return {"text": tr("Text"), "title": tr("Title"), "id": tr("Id"), "label": tr("Labels"), "date": tr("Date")}
