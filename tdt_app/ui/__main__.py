"""What a desktop launcher runs: the window, with no console."""

import sys
from pathlib import Path


def main() -> int:
    from tdt_app.ui.app import run  # not at the top: worker processes import this module too

    return run(Path(sys.argv[1]) if len(sys.argv) > 1 else None)


if __name__ == "__main__":
    sys.exit(main())
