"""What was dragged onto the window."""

from pathlib import Path

from PySide6.QtCore import QMimeData

_SCHEMES = ("http://", "https://", "feed:")


def dropped(data: QMimeData) -> list[Path | str]:
    """Files and folders as paths, and web addresses as text."""
    paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
    texts = [url.toString() for url in data.urls()] or [data.text().strip()]
    return [*paths, *(text for text in texts if text.lower().startswith(_SCHEMES) and " " not in text)]
