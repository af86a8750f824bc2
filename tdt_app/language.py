"""The language of the interface and of error messages. English text is its own key in the catalogues."""

import json

from tdt_app.resources import RESOURCES

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
_catalogue: dict[str, str] = {}
_code = "en"


def current_language() -> str:
    return _code


def set_language(code: str) -> None:
    global _code
    _code = code
    _catalogue.clear()
    for path in sorted((RESOURCES / "translations" / code).glob("*.json")):
        _catalogue.update(json.loads(path.read_text(encoding="utf-8")))


def tr(text: str, /, **values: object) -> str:
    """Translate a literal and fill its {fields}. A user's text goes in `values`, never in `text`."""
    return _catalogue.get(text, text).format(**values)
