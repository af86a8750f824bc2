"""A source's settings."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from tdt_app.feed_address import without_login
from tdt_app.language import tr
from tdt_app.project import Columns
from tdt_app.project.sources import USUAL_INTERVAL, Source
from tdt_app.ui.kit import Change, Choice, Dialog, FolderField, Session, check_box, form
from tdt_app.ui.kit.widgets import button, label
from tdt_app.ui.sources.columns import ColumnsDialog
from tdt_app.ui.sources.encodings import EncodingDialog
from tdt_app.ui.sources.wording import every

_INTERVALS = (60, 300, 900, 1800, 3600, 4 * 3600, 24 * 3600)


def edit_source(session: Session, parent: QWidget, source_id: int) -> None:
    sources = session.project.sources
    session.read(
        parent,
        lambda: (sources[source_id], sources.address(source_id)),
        lambda found: SourceDialog(session, parent, *found).open(),
    )


class SourceOptions(QObject):
    """The fields that adding and editing share."""

    def __init__(self, session: Session, kind: str, source: Source | None = None) -> None:
        super().__init__()
        self.group = QComboBox(editable=True)
        self.group.setEditText(source.group if source else "")
        current = source.interval if source else USUAL_INTERVAL[kind]
        intervals = {float(seconds): every(seconds) for seconds in sorted({*_INTERVALS, current})}
        self.interval = Choice(tr("How often"), intervals, float(current))
        self.full_text = check_box(tr("Fetch each item's full text from its site"), bool(source and source.full_text))
        self.segment = check_box(tr("Cut bulletins and transcripts into their items"), bool(source and source.segment))
        self.fields: list[tuple[str, QWidget]] = [(tr("Group"), self.group)]
        if kind == "feed":
            self.fields += [(tr("How often"), self.interval), ("", self.full_text)]
        else:
            self.fields.append((tr("Scan at least"), self.interval))
        self.fields.append(("", self.segment))
        self.setParent(self.group)
        session.read(self.group, lambda: sorted({each.group for each in session.project.sources}), self._offer_groups)

    def values(self) -> dict[str, Any]:
        return {
            "group": self.group.currentText(),
            "interval": self.interval.value,
            "full_text": self.full_text.isChecked(),
            "segment": self.segment.isChecked(),
        }

    def _offer_groups(self, groups: list[str]) -> None:
        typed = self.group.currentText()
        self.group.addItems([group for group in groups if group])
        self.group.setEditText(typed)


class SourceDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, source: Source, address: str | None) -> None:
        super().__init__(parent, tr("Source settings"), tr("Save"), width=620)
        self._session, self._source, self._columns = session, source, source.columns
        is_folder, self.name = source.kind == "folder", QLineEdit(source.name)
        place = tr("Folder") if is_folder else tr("Address")
        self._place = source.location if is_folder else without_login(address or "")
        self.location = FolderField(place, self._place) if is_folder else QLineEdit(self._place)
        self.options = SourceOptions(session, source.kind, source)
        self.paused = check_box(tr("Paused"), source.paused)
        if is_folder:
            self.buttons.insertWidget(0, button(tr("Columns of tables…"), self._choose_columns))
        self.buttons.insertWidget(0, button(tr("Encoding…"), self._choose_encoding))
        self.body.addLayout(
            form((tr("Name"), self.name), (place, self.location), *self.options.fields, ("", self.paused))
        )
        if address and address != self._place:
            advice = tr("The address has credentials, which are not shown. To change them, type the whole address.")
            self.body.addWidget(label(advice, "muted", wrap=True))

    def submit(self) -> None:
        session, source, place = self._session, self._source, self.location.text().strip()
        settings = {"name": self.name.text(), "paused": self.paused.isChecked(), "columns": self._columns}
        settings |= self.options.values()

        def save() -> None:
            if place != self._place:
                session.project.sources.relocate(source.id, place)
            session.project.sources.update(source.id, **settings)  # type: ignore[arg-type]

        self.ok.setEnabled(False)
        session.write(
            save, Change.SOURCES | Change.DOCUMENTS, lambda _: self.accept(), owner=self, failed=self.show_error
        )

    def _choose_columns(self) -> None:
        ColumnsDialog(self._session, self, [self.location.text()], self._columns, self._keep_columns).open()

    def _choose_encoding(self) -> None:
        columns = self._columns
        EncodingDialog(self, columns.encoding, lambda name: self._keep_columns(replace(columns, encoding=name))).open()

    def _keep_columns(self, columns: Columns) -> None:
        self._columns = columns
