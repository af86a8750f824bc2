"""One language for our own strings and for Qt's, such as those of its file dialogs."""

from PySide6.QtCore import QLibraryInfo, QTranslator
from PySide6.QtWidgets import QApplication

from tdt_app.language import LANGUAGES, set_language


def use_language(code: str) -> None:
    code = code if code in LANGUAGES else "en"
    set_language(code)
    application = QApplication.instance()
    assert application is not None
    translator = application.findChild(QTranslator) or QTranslator(application)
    application.removeTranslator(translator)
    if translator.load(f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        application.installTranslator(translator)
