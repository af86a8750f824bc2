"""Open the demo in the real window, and fail unless articles stream in and the resources are all there."""

import sys
import time

from PySide6.QtWidgets import QApplication

import tdt_app
from tdt_app.language import set_language, tr
from tdt_app.ui.app import start

assert "site-packages" in tdt_app.__file__, "this is to test an installed copy"
window = start(None, demo=True)
deadline = time.monotonic() + 240
while not (window.has_project and len(window.session.project.library) > 40):
    if time.monotonic() > deadline:
        sys.exit("The demo did not stream in.")
    QApplication.processEvents()
    time.sleep(0.05)
assert window.session.project.library.counts()["routed"][0] > 20
assert not window.windowIcon().pixmap(32).isNull()
window.shut_down()
set_language("zh_CN")
assert tr("Import labels") != "Import labels"
