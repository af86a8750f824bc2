"""The system's file dialogs. Each opens in the folder where the last one ended."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from tdt_app.language import tr
from tdt_app.ui.preferences import LAST_FOLDER


def project_kind() -> dict[str, str]:
    return {".tdt": tr("TDT project")}


def table_kinds() -> dict[str, str]:
    return {
        ".xlsx": tr("Excel workbook"),
        ".csv": tr("CSV table"),
        ".jsonl": "JSON Lines",
        ".ris": tr("RIS references"),
    }


def picture_kinds() -> dict[str, str]:
    return {".png": tr("PNG image"), ".svg": tr("SVG drawing")}


def choose_save_path(parent: QWidget, title: str, stem: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` maps suffixes to their names, the default first. The path always ends in one of them."""
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    offered = Path(_start(), re.sub(r'[\\/:*?"<>|\s]+', " ", stem).strip(". ")[:60])
    while True:
        typed, picked = QFileDialog.getSaveFileName(parent, title, str(offered), ";;".join(filters))
        if not typed or Path(typed).suffix.lower() in kinds:
            return _remembered(typed) if typed else None
        offered = _remembered(typed + filters.get(picked, next(iter(kinds))))
        # The dialog asked about replacing the name as typed, not this one: if it is taken, ask again.
        if not offered.exists():
            return offered


def choose_files(parent: QWidget, title: str, pattern: str = "") -> list[Path]:
    names = QFileDialog.getOpenFileNames(parent, title, _start(), pattern)[0]
    return [_remembered(names[0]), *map(Path, names[1:])] if names else []


def choose_file(parent: QWidget, title: str, pattern: str = "") -> Path | None:
    name = QFileDialog.getOpenFileName(parent, title, _start(), pattern)[0]
    return _remembered(name) if name else None


def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, _start())
    return _remembered(name) if name else None


def _start() -> str:
    return folder if Path(folder := LAST_FOLDER.get()).is_dir() else str(Path.home())


def _remembered(name: str) -> Path:
    LAST_FOLDER.set(str(Path(name).parent))
    return Path(name)
