"""Where the self-contained app starts: as `tdt`, or as one of its own child processes."""

import multiprocessing
import os
import sys
from importlib import import_module

from platformdirs import user_cache_dir

from tdt_app import children

multiprocessing.freeze_support()  # on macOS and Windows, libraries start their helpers through this program
# The app's own folder may be read-only, and writing there would break its signature on macOS.
os.environ.setdefault("NUMBA_CACHE_DIR", user_cache_dir("tdt"))
if sys.platform == "linux":
    # A viewer that the app opens must load the system's libraries. The app's own children set the path again.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

if sys.argv[1:2] == [children.FLAG]:
    import_module(sys.argv[2]).main()
else:
    import_module("tdt_app.cli").main()
