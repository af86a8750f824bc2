"""What the analyst writes during a review: a note, the topic's criteria, or the reason for a no."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Dialog, command, form


def ask_paragraph(parent: QWidget, title: str, hint: str, text: str, then: Callable[[str], object]) -> None:
    """`then` is called only if the text has changed."""
    dialog, field = Dialog(parent, title, tr("Save"), width=560), QPlainTextEdit(placeholderText=hint)
    field.setAccessibleName(title)
    field.setTabChangesFocus(True)
    field.setPlainText(text)
    field.moveCursor(QTextCursor.MoveOperation.End)
    dialog.body.addWidget(field)
    dialog.ok.setToolTip("Ctrl+Enter")
    command(dialog, tr("Save"), dialog.accept, "Ctrl+Return")
    dialog.accepted.connect(lambda: (typed := field.toPlainText().strip()) != text and then(typed))
    dialog.open()


def ask_reason(parent: QWidget, earlier: Sequence[str], then: Callable[[str], object]) -> None:
    """The earlier reasons complete what is typed, so that the record can count them."""
    dialog, field = Dialog(parent, tr("Why does it not belong?"), tr("No")), QComboBox(editable=True)
    field.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    field.addItems(earlier)
    field.setCurrentIndex(-1)
    dialog.body.addLayout(form((tr("Reason"), field)))
    dialog.accepted.connect(lambda: then(field.currentText()))
    dialog.open()
