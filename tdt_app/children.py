"""Child processes, started alike from an installation and from the self-contained app."""

import subprocess
import sys
from pathlib import Path

IS_APP: bool = getattr(sys, "frozen", False)  # set by PyInstaller
FLAG = "--child"  # the app has no interpreter to call, so its own program takes this and a module's name
_START = "import sys, importlib; sys.path.append(sys.argv[1]); importlib.import_module(sys.argv[2]).main()"


def start_child(module: str) -> "subprocess.Popen[bytes]":
    """A process that runs this module's `main`, with pipes to its input and from its output."""
    # Not multiprocessing, which would run the caller's script again. -P keeps the current folder, which may be full
    # of strangers' files, off the import path.
    words = [FLAG] if IS_APP else ["-P", "-c", _START, str(Path(__file__).parents[1])]
    return subprocess.Popen(
        [sys.executable, *words, module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl-C is the parent's to handle.
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
