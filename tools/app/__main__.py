"""Build the self-contained app into dist/, try it, and pack it. `python3 run.py --build` installs what this needs."""

import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

HERE = Path(__file__).parent
DIST = HERE.parents[1] / "dist"
IS_MAC = sys.platform == "darwin"

subprocess.run(
    [sys.executable, "-m", "PyInstaller", "--noconfirm", "--distpath", DIST, "--log-level", "WARN", HERE / "tdt.spec"],
    check=True,
)
app = DIST / ("TDT.app" if IS_MAC else "TDT")
program = app / ("Contents/MacOS/tdt" if IS_MAC else "tdt.exe" if sys.platform == "win32" else "tdt")
subprocess.run([sys.executable, "-m", "tools.app.check", program], check=True)
name = DIST / f"TDT-{version('tdt-app')}-{platform.system()}-{platform.machine()}"
# Python's zip files keep no symbolic links, which the app has on Linux and macOS.
print("Built", shutil.make_archive(str(name), "zip" if sys.platform == "win32" else "gztar", DIST, app.name))
