#!/usr/bin/env python3
"""Run TDT from this folder, installing what it needs into `.venv` the first time.

python3 run.py [ARGUMENTS OF tdt]
python3 run.py --test [ARGUMENTS OF pytest]
python3 run.py --install [EXTRA ...]
"""

import os
import shutil
import subprocess
import sys
import venv
from ctypes.util import find_library
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# What Qt needs on Linux, with Debian's packages for it. A desktop has nearly all of it already.
QT_LIBRARIES = {
    "EGL": "libegl1",
    "GL": "libgl1",
    "dbus-1": "libdbus-1-3",
    "fontconfig": "libfontconfig1",
    "glib-2.0": "libglib2.0-0",
    "xcb-cursor": "libxcb-cursor0",
    "xcb-icccm": "libxcb-icccm4",
    "xcb-keysyms": "libxcb-keysyms1",
    "xcb-shape": "libxcb-shape0",
    "xkbcommon-x11": "libxkbcommon-x11-0",
}
CHINESE_FONT = "fonts-wqy-microhei"


def install_system_packages() -> None:
    missing = [package for library, package in QT_LIBRARIES.items() if not find_library(library)]
    if not (shutil.which("fc-list") and subprocess.run(["fc-list", ":lang=zh"], capture_output=True).stdout):
        missing += ["fontconfig", CHINESE_FONT]
    if missing and os.geteuid() == 0 and shutil.which("apt-get"):
        subprocess.run(
            "apt-get update -qq && apt-get install -y -qq " + " ".join(missing), shell=True, stdout=sys.stderr
        )
    elif missing:
        print("The window may also need: sudo apt-get install", *missing, file=sys.stderr)


def install(extras: list[str]) -> None:
    wanted = sha256((ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()).hexdigest()[:12]
    stamps = [ENVIRONMENT / f"installed-{wanted}-{part}" for part in ["tdt", *extras]]
    if all(stamp.exists() for stamp in stamps):
        return
    print("Installing into .venv. This takes a minute or two, once.", file=sys.stderr)
    if sys.platform == "linux":
        install_system_packages()
    if not PYTHON.with_name("pip.exe" if os.name == "nt" else "pip").exists():  # also after a first try that failed
        if not find_spec("ensurepip"):
            sys.exit("This Python cannot make environments. On Debian or Ubuntu: sudo apt-get install python3-venv")
        venv.create(ENVIRONMENT, with_pip=True)
    project = f".[{','.join(extras)}]" if extras else "."
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "--editable", project]
    if subprocess.run(pip, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("The installation failed; see above.")
    for stamp in stamps:
        stamp.touch()


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("TDT needs Python 3.11 or later.")
    if arguments[:1] == ["--install"]:
        install(arguments[1:])
        return 0
    if arguments[:1] == ["--test"]:
        install(["dev", "cluster", "pst", "semantic"])
        return subprocess.call([PYTHON, "-m", "pytest", "--numprocesses", "2", *arguments[1:]], cwd=ROOT)
    install([])
    command = [str(PYTHON), "-m", "tdt_app", *arguments]
    if os.name == "nt":
        return subprocess.call(command)
    os.execv(PYTHON, command)  # so that signals reach TDT itself


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
