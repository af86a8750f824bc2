"""A launcher in the system's list of applications, so that nobody needs a terminal twice."""

import platform
import plistlib
import shlex
import sys
import sysconfig
from pathlib import Path

from PySide6.QtCore import QFile, QStandardPaths

from tdt_app.children import IS_APP
from tdt_app.errors import TdtError
from tdt_app.language import tr
from tdt_app.resources import RESOURCES

IS_NEEDED = not (IS_APP and sys.platform == "darwin")  # there the app is itself dragged to Applications


def install() -> None:
    if sys.platform == "darwin":
        _mac_bundle(Path.home() / "Applications")
        return
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.ApplicationsLocation))
    folder.mkdir(parents=True, exist_ok=True)
    (_windows_link if sys.platform == "win32" else _desktop_entry)(folder)


def _desktop_entry(folder: Path) -> None:
    # The Exec key is unescaped twice, as a string and then as a quoted argument.
    escapes = {"\\": "\\\\\\\\", '"': '\\\\"', "`": "\\\\`", "$": "\\\\$", "%": "%%"}
    program = "".join(escapes.get(character, character) for character in sys.executable)
    entry = {
        "Type": "Application",
        "Name": "TDT",
        "Comment": tr("Track topics and find new stories, on your own computer."),
        "Exec": f'"{program}" {"open" if IS_APP else "-m tdt_app.ui"} %f',
        "Icon": RESOURCES / "icons" / "tdt.svg",
        "Terminal": "false",
        "Categories": "Office;",
    }
    path = folder / "tdt.desktop"
    path.write_text("[Desktop Entry]\n" + "".join(f"{key}={value}\n" for key, value in entry.items()), encoding="utf-8")


def _mac_bundle(folder: Path) -> None:
    contents = folder / "TDT.app" / "Contents"
    script = contents / "MacOS" / "tdt"
    script.parent.mkdir(parents=True, exist_ok=True)
    # macOS starts a bundle that holds only a script under Rosetta, where Python cannot load the installed libraries.
    machine = platform.machine()
    script.write_text(
        f"#!/bin/sh\nexec /usr/bin/arch -{machine} {shlex.quote(sys.executable)} -m tdt_app.ui\n", encoding="utf-8"
    )
    script.chmod(0o755)
    facts = {"CFBundleName": "TDT", "CFBundleExecutable": "tdt", "CFBundlePackageType": "APPL"}
    (contents / "Info.plist").write_bytes(plistlib.dumps({**facts, "LSArchitecturePriority": [machine]}))


def _windows_link(folder: Path) -> None:
    """A link to the installed `tdt-window.exe`, which opens no console."""
    programs = Path(sys.executable).parent if IS_APP else Path(sysconfig.get_path("scripts"))
    path, program = folder / "TDT.lnk", programs / "tdt-window.exe"
    path.unlink(missing_ok=True)
    if not QFile.link(str(program), str(path)):
        raise TdtError(tr("The launcher could not be written to {path}.", path=path))
