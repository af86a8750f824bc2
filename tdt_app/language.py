"""The language of the interface and of error messages. English text is its own key in the catalogues."""

import json
import re
from functools import cache, lru_cache
from string import Formatter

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
    _catalogue.update(_read(code))
    retranslated.cache_clear()


def tr(text: str, /, **values: object) -> str:
    """Translate a literal and fill its {fields}. A user's text goes in `values`, never in `text`."""
    return _catalogue.get(text, text).format(**values)


@lru_cache(1000)
def retranslated(message: str) -> str:
    """A message that `tr` made in any language, as in a stored problem or a child process, in the present one."""
    for pattern, english in _templates():
        if found := pattern.fullmatch(message):
            parts = Formatter().parse(_catalogue.get(english, english))
            return "".join(text + (retranslated(found[field]) if field else "") for text, field, _, _ in parts)
    return message


def _read(code: str) -> dict[str, str]:
    paths = sorted((RESOURCES / "translations" / code).glob("*.json"))
    return {key: text for path in paths for key, text in json.loads(path.read_text(encoding="utf-8")).items()}


@cache
def _templates() -> list[tuple[re.Pattern[str], str]]:
    """Each whole sentence of the catalogues as a pattern, with its English. The most specific come first."""
    found = []
    for english, text in (pair for code in LANGUAGES for pair in _read(code).items() if pair[0].endswith(".")):
        for template in (english, text):
            parts = list(Formatter().parse(template))
            fields = [field for _, field, _, _ in parts if field]
            if len(fields) == len(set(fields)):
                pattern = "".join(
                    re.escape(t) + (f"(?P<{field}>.{{0,300}}?)" if field else "") for t, field, *_ in parts
                )
                found.append((-sum(len(part[0].encode()) for part in parts), pattern, english))
    return [(re.compile(pattern, re.DOTALL), english) for length, pattern, english in sorted(found) if length < -12]
