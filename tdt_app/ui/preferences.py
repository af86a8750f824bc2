"""What is remembered on this computer, whatever the project. Each preference is declared once, with its default."""

import json
from dataclasses import dataclass
from typing import Generic, TypeVar

from platformdirs import user_documents_path
from PySide6.QtCore import QByteArray, QLocale, QSettings

T = TypeVar("T")


def _file() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "tdt", "window")


@dataclass(frozen=True)
class Preference(Generic[T]):
    key: str
    default: T

    def get(self) -> T:
        try:
            value = json.loads(str(_file().value(self.key)))
        except ValueError:
            return self.default
        return value if type(value) is type(self.default) else self.default

    def set(self, value: T) -> None:
        _file().setValue(self.key, json.dumps(value))


THEME = Preference("theme", "system")
LANGUAGE = Preference("language", "zh_CN" if QLocale.system().language() == QLocale.Language.Chinese else "en")
TEXT_SIZE = Preference("text_size", 14)
NOTIFY_OF_STORIES = Preference("notify_of_stories", True)
MINUTES_BETWEEN_NOTIFICATIONS = Preference("minutes_between_notifications", 5)
CLOSE_TO_TRAY = Preference("close_to_tray", False)
LAST_FOLDER = Preference("last_folder", str(user_documents_path()))
RECENT_PROJECTS: Preference[list[str]] = Preference("recent_projects", [])
REOPENS = Preference("reopens", True)  # the most recent project, at the next start


def layout(name: str) -> QByteArray:
    saved = _file().value(f"layout/{name}")
    return saved if isinstance(saved, QByteArray) else QByteArray()


def save_layout(name: str, state: QByteArray) -> None:
    _file().setValue(f"layout/{name}", state)
