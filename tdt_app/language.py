"""The language of the interface and of error messages, through gettext."""

import gettext
import re
from functools import cache, lru_cache
from io import BytesIO
from string import Formatter

import polib

from tdt_app.resources import RESOURCES

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
_translations = gettext.NullTranslations()


def current_language() -> str:
    return _translations.info().get("language", "en")


def set_language(code: str) -> None:
    global _translations
    _translations = (
        gettext.NullTranslations() if code == "en" else gettext.GNUTranslations(BytesIO(catalogue(code).to_binary()))
    )
    retranslated.cache_clear()


def tr(text: str, /, **values: object) -> str:
    """Translate a literal and fill its {fields}. A user's text goes in `values`, never in `text`."""
    return _translations.gettext(text).format(**values)


def trn(singular: str, plural: str, count: int, /, **values: object) -> str:
    """As `tr`, in the form that goes with `count`, which also fills {count}."""
    return _translations.ngettext(singular, plural, int(count)).format(count=count, **values)


@cache
def catalogue(code: str) -> polib.POFile:
    """Read from its source, so that there is no compiled file to fall out of date."""
    return polib.pofile(str(RESOURCES / "translations" / f"{code}.po"), encoding="utf-8")


@lru_cache(1000)
def retranslated(message: str) -> str:
    """A sentence that `tr` made in any language, such as a stored problem, in the present one."""
    for pattern, english in _templates():
        if found := pattern.fullmatch(message):
            parts = Formatter().parse(_translations.gettext(english))
            return "".join(text + (retranslated(found[field]) if field else "") for text, field, _, _ in parts)
    return message


@cache
def _templates() -> list[tuple[re.Pattern[str], str]]:
    """Each whole sentence of the catalogues as a pattern, with its English. The most specific come first."""
    found = []
    entries = (entry for code in LANGUAGES.keys() - {"en"} for entry in catalogue(code))
    for entry in (entry for entry in entries if entry.msgid.endswith(".") and entry.msgstr):
        for template in (entry.msgid, entry.msgstr):
            parts = list(Formatter().parse(template))
            fields = [field for _, field, _, _ in parts if field]
            if len(fields) == len(set(fields)):
                pattern = "".join(
                    re.escape(t) + (f"(?P<{field}>.{{0,300}}?)" if field else "") for t, field, *_ in parts
                )
                found.append((-sum(len(part[0].encode()) for part in parts), pattern, entry.msgid))
    return [(re.compile(pattern, re.DOTALL), english) for length, pattern, english in sorted(found) if length < -12]
