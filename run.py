#!/usr/bin/env python3
"""Run TDT from this folder, installing what it needs into `.venv` the first time.

python3 run.py [ARGUMENTS OF tdt]
python3 run.py --test [ARGUMENTS OF pytest]
python3 run.py --install [EXTRA ...]
python3 run.py --build                  the self-contained app, into dist/
python3 run.py --system-packages        only Qt's libraries and a Chinese font, as root on Debian or Ubuntu
"""

from __future__ import annotations  # so that a Python that is too old gets as far as being told so

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import venv
from ctypes.util import find_library
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent
# What the versions in constraints.txt have wheels for.
PYTHONS = (3, 11), (3, 14)
OLDEST_MACOS = 14
OLDEST_GLIBC = {"linux-x86_64": (2, 34), "linux-aarch64": (2, 39)}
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


def obstacle() -> str | None:
    """Why TDT cannot be installed with this Python on this computer, if it cannot."""
    if not PYTHONS[0] <= sys.version_info[:2] <= PYTHONS[1]:
        oldest, newest, found = (f"{major}.{minor}" for major, minor in (*PYTHONS, sys.version_info[:2]))
        return f"TDT needs Python {oldest} to {newest}, and this is {found}."
    kind = sysconfig.get_platform()
    if kind.startswith("macosx"):
        if platform.machine() != "arm64" or int(platform.mac_ver()[0].split(".")[0]) < OLDEST_MACOS:
            return f"On a Mac, TDT needs Apple silicon, a Python made for it, and macOS {OLDEST_MACOS} or later."
    elif kind in OLDEST_GLIBC:
        library, number = platform.libc_ver()
        if library != "glibc" or tuple(map(int, number.split(".")[:2])) < OLDEST_GLIBC[kind]:
            return "TDT needs a Linux with glibc {}.{} or later.".format(*OLDEST_GLIBC[kind])
    elif kind != "win-amd64":
        return f"TDT needs Windows on x86-64, macOS or 64-bit Linux, and this Python is for {kind}."
    return None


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


def install(extras: list[str], folder: str = ".venv") -> Path:
    """Returns the environment's Python."""
    environment = ROOT / folder
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    wanted = sha256((ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()).hexdigest()[:12]
    stamps = [environment / f"installed-{wanted}-{part}" for part in ["tdt", *extras]]
    if all(stamp.exists() for stamp in stamps):
        return python
    reason = obstacle()
    if reason:
        sys.exit(reason)
    print(f"Installing into {folder}. This takes a minute or two, once.", file=sys.stderr)
    if sys.platform == "linux":
        install_system_packages()
    if not python.with_name("pip.exe" if os.name == "nt" else "pip").exists():  # also after a first try that failed
        if not find_spec("ensurepip"):
            sys.exit("This Python cannot make environments. On Debian or Ubuntu: sudo apt-get install python3-venv")
        venv.create(environment, with_pip=True)
    project = f".[{','.join(extras)}]" if extras else "."
    pip = [python, "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "--editable", project]
    if subprocess.run(pip, cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit("The installation failed; see above.")
    for stamp in stamps:
        stamp.touch()
    return python


def main(arguments: list[str]) -> int:
    if arguments == ["--system-packages"]:
        install_system_packages()
        return 0
    if arguments == ["--build"]:  # in an environment of its own, or the tools of `dev` would be packed too
        return subprocess.call([install(["app", "pst", "semantic"], "build/venv"), "-m", "tools.app"], cwd=ROOT)
    if arguments[:1] == ["--install"]:
        install(arguments[1:])
        return 0
    if arguments[:1] == ["--test"]:
        python = install(["dev", "cluster", "pst", "semantic"])
        return subprocess.call([python, "-m", "pytest", "--numprocesses", "2", *arguments[1:]], cwd=ROOT)
    command = [str(install([])), "-m", "tdt_app", *arguments]
    if os.name == "nt":
        return subprocess.call(command)
    os.execv(command[0], command)  # so that signals reach TDT itself


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
