"""The analyst's name, which signs their work. It is set once on each computer, for the window and the commands."""

import getpass
from pathlib import Path

from tdt_app.document import well_formed
from tdt_app.errors import InputError, writing
from tdt_app.language import tr

MAX_NAME = 60


def checked_author(name: object) -> str:
    if not isinstance(name, str) or not 0 < len(tidy := " ".join(name.replace("\0", " ").split())) <= MAX_NAME:
        raise InputError(tr("A person's name must be text of 1 to {limit} characters.", limit=MAX_NAME))
    return well_formed(tidy)


def saved_author() -> str | None:
    try:
        return checked_author(_file().read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return None


def save_author(name: str) -> str:
    name, path = checked_author(name), _file()
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{name}\n", encoding="utf-8")
    return name


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):
        return "analyst"


def _file() -> Path:
    from platformdirs import user_config_path

    return user_config_path("tdt", appauthor=False) / "author.txt"
