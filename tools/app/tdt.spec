# PyInstaller's recipe for the self-contained app. `python3 run.py --build` runs it.
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

ROOT = Path(SPECPATH).parents[1]
# Commands, readers, views and methods are imported by name, which no analysis follows.
OWN = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "tdt_app").rglob("*.py")
]
LOADED_BY_NAME = ["anydoc", "chardet", "rapidocr.inference_engine.onnxruntime", "rich"]
WITH_DATA = ["anydoc", "chardet", "opencc", "rapidocr", "trafilatura"]

analysis = Analysis(
    [str(Path(SPECPATH, "entry.py"))],
    pathex=[str(ROOT)],
    hiddenimports=[*OWN, "rapidocr.main", *(name for each in LOADED_BY_NAME for name in collect_submodules(each))],
    datas=[
        (str(ROOT / "resources"), "tdt_app/_resources"),
        *(found for each in WITH_DATA for found in collect_data_files(each)),
        # Each library's licence goes with it.
        *(found for each in ("tdt-app", "huggingface_hub", "libpff-python") for found in copy_metadata(each, True)),
    ],
    excludes=["readline", "tkinter"],  # neither is used, and readline is under the GPL
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    module_collection_mode={"tdt_app.engine": "py"},  # numba keeps what it compiles only for code that has a file
)
icon, drawing = str(Path(workpath, "tdt.png")), QImageReader(str(ROOT / "resources" / "icons" / "tdt.svg"))
drawing.setScaledSize(QSize(1024, 1024))
drawing.read().save(icon)
archive = PYZ(analysis.pure)


def program(name, console):
    shown = None if sys.platform == "linux" else icon
    return EXE(archive, analysis.scripts, name=name, console=console, icon=shown, exclude_binaries=True)


# On Windows and macOS a program is either for a terminal or for a double click.
window = [] if sys.platform == "linux" else [program("tdt-window", console=False)]
folder = COLLECT(*window, program("tdt", console=True), analysis.binaries, analysis.datas, name="TDT")
if sys.platform == "darwin":
    facts = {"CFBundleExecutable": "tdt-window", "LSBackgroundOnly": False, "LSMinimumSystemVersion": "14.0"}
    BUNDLE(folder, name="TDT.app", icon=icon, version=version("tdt-app"), info_plist=facts)
