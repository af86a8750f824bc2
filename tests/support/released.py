"""Projects as each release saved them. The files must never be made again."""

from pathlib import Path

VERSION_1 = Path(__file__).parents[1] / "store" / "version-1.tdt.xz"
