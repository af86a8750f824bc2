"""Naming a text encoding."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from tdt_app.language import tr
from tdt_app.ui.kit import Choice, Dialog, form
from tdt_app.ui.kit.widgets import label


def encodings(current: str | None = None) -> dict[str | None, str]:
    """With `current`, which a command may have named."""
    usual: dict[str | None, str] = {
        None: tr("Automatic"),
        "utf-8": "Unicode (UTF-8)",
        "gb18030": tr("Simplified Chinese (GBK)"),
        "big5": tr("Traditional Chinese (Big5)"),
        "big5hkscs": tr("Hong Kong (Big5-HKSCS)"),
        "cp932": tr("Japanese (Shift JIS)"),
        "euc-jp": tr("Japanese (EUC-JP)"),
        "cp949": tr("Korean (EUC-KR)"),
        "cp1252": tr("Western (Windows-1252)"),
        "mac-roman": tr("Western (Mac)"),
        "cp1250": tr("Central European (Windows-1250)"),
        "cp1257": tr("Baltic (Windows-1257)"),
        "cp1251": tr("Cyrillic (Windows-1251)"),
        "koi8-r": tr("Cyrillic (KOI8-R)"),
        "cp1253": tr("Greek (Windows-1253)"),
        "cp1254": tr("Turkish (Windows-1254)"),
        "cp1255": tr("Hebrew (Windows-1255)"),
        "cp1256": tr("Arabic (Windows-1256)"),
        "cp874": tr("Thai (Windows-874)"),
    }
    return usual if current in usual else usual | {current: str(current)}


class EncodingDialog(Dialog):
    def __init__(self, parent: QWidget, current: str | None, then: Callable[[str | None], object]) -> None:
        super().__init__(parent, tr("Encoding"), tr("Use this encoding"))
        self._then = then
        self.choice = Choice(tr("Encoding"), encodings(current), current)
        self.body.addLayout(form((tr("Encoding"), self.choice)))
        self.body.addWidget(label(tr("Files that are plainly in Unicode are still read so."), "muted", wrap=True))

    def submit(self) -> None:
        self._then(self.choice.value)
        self.accept()
