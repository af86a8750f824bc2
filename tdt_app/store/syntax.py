"""The language of searches, and the SQL that it stands for. Syntax from other tools is refused in words."""

import re
import unicodedata
from collections.abc import Callable

from tdt_app.document import well_formed
from tdt_app.errors import InputError
from tdt_app.language import tr

MAX_WORDS = 100
MAX_NESTING = 12
OPERATORS = ("AND", "OR", "NOT")

_FIELDS = {name: name for name in ("from", "to", "source", "lang", "title")}
_FIELDS |= {"发件人": "from", "收件人": "to", "来源": "source", "语言": "lang", "标题": "title"}
_LANGUAGES = dict.fromkeys(("zh", "zh-cn", "zh_cn", "cn", "chinese", "中文"), True)
_LANGUAGES |= dict.fromkeys(("en", "english", "英文", "英语"), False)
_WORDS = r"""["“”「][^"“”」]*["“”」]?|[^\s()（）"“”「]+"""
_FIELD = re.compile(rf"(?i:({'|'.join(_FIELDS)}))[:：]\s*({_WORDS})?")
_TOKEN = re.compile(rf"[()（）]|-(?=[^\s\d-])|{_FIELD.pattern}|{_WORDS}")
_QUOTES = '"“”「」'
_OPEN, _CLOSE = ("(", "（"), (")", "）")

_MATCH = "d.row IN (SELECT rowid FROM search WHERE search MATCH ?)"
_OF_TEXT = "(SELECT {} FROM texts WHERE row = d.row)"
_SITE = "substr(d.url, 1, 8 + instr(substr(d.url, 9) || '/', '/'))"
_WATCHED = "SELECT 1 FROM sources s WHERE s.name GLOB ? AND substr(d.source, 1, length(s.location)) = s.location"
# A Chinese character takes three bytes, so this asks for about a quarter of them.
_IS_CHINESE = (
    "(SELECT length(CAST(opening AS BLOB)) > 1.5 * length(opening) AND opening GLOB '*[一-鿿]*' "
    "FROM (SELECT d.title || substr(text, 1, 200) AS opening FROM texts WHERE row = d.row))"
)
_HOLDING = {  # any of these may hold a field's value
    "from": [_OF_TEXT.format("coalesce(json_extract(meta, '$.from'), json_extract(meta, '$.author'))")],
    "to": [_OF_TEXT.format(f"json_extract(meta, '$.{name}')") for name in ("to", "cc", "bcc")],
    "source": ["d.source", _SITE, _OF_TEXT.format("json_extract(meta, '$.outlet')")],
    "symbol": ["d.title", _OF_TEXT.format("text")],
}


def tokens(text: str) -> list[re.Match[str]]:
    """Brackets, operators, words, "phrases", and fields. Only a field's match has groups: its name and value."""
    return list(_TOKEN.finditer(text))


def both(outer: str, inner: str) -> str:
    """A search for what matches two others. The last bracket stays open, so that the last word is still last."""
    return f"({outer}{')' * (outer.count('(') - outer.count(')'))}) ({inner}" if outer and inner else outer or inner


def condition(text: str, prepare: Callable[[str], str], typing: bool) -> tuple[str, list[str]]:
    """SQL that is true for the rows `d.row` that match, and its parameters.

    With `typing`, the last word may be unfinished. Operators with nothing to work on are passed over.
    """
    left = [token.group() for token in tokens(well_formed(text.replace("\0", " ")))]
    if len(left) > MAX_WORDS:
        raise InputError(tr("A search can have {limit} words at most.", limit=MAX_WORDS))
    for token in left:
        _refuse_foreign(token)
    # One letter begins too many words to narrow anything, and merging their entries would hold up the next search.
    if typing and re.search(r"\w\w\Z", text) and left[-1] not in OPERATORS:
        left[-1] += "*"
    left.reverse()
    parameters: list[str] = []

    def alternatives(depth: int) -> str:
        if depth > MAX_NESTING:
            raise InputError(tr("A search can have {limit} levels of brackets at most.", limit=MAX_NESTING))
        groups: list[list[str]] = [[]]
        negated = False
        while left:
            token = left.pop()
            if token in _CLOSE and depth:
                break
            if token == "OR":
                groups.append([])
            elif token in ("NOT", "-"):
                negated = not negated
            elif token != "AND" and (part := alternatives(depth + 1) if token in _OPEN else term(token)):
                groups[-1].append(f"NOT {part}" if negated else part)
                negated = False
        either = " OR ".join(" AND ".join(group) for group in groups if group)
        return either and f"({either})"

    def term(token: str) -> str:
        if (field := _FIELD.fullmatch(token)) is None:
            return phrase(token) or holding(
                "symbol", "".join(c for c in token if unicodedata.category(c) in ("Sc", "So"))
            )
        name, value = _FIELDS[field[1].lower()], (field[2] or "").strip(f"{_QUOTES}* ")
        if not (value or typing):
            raise InputError(tr("Type what to look for after “{field}”.", field=token))
        if name == "title":
            return phrase(field[2] or "", "title : ")
        return _language(value) if name == "lang" and value else holding(name, value)

    def phrase(token: str, column: str = "") -> str:
        words = re.sub(rf"[\s{_QUOTES}*]+", " ", prepare(token))
        if not any(map(str.isalnum, words)):
            return ""
        parameters.append(f'{column}"{words}"' + "*" * token.endswith("*"))
        return _MATCH

    def holding(field: str, value: str) -> str:
        if not value:
            return ""
        tests = [f"coalesce({column}, '') GLOB ?" for column in _HOLDING[field]]
        tests += [f"EXISTS ({_WATCHED})"] * (field == "source")
        parameters.extend([_anywhere_in_any_case(value)] * len(tests))
        return f"({' OR '.join(tests)})"

    sql = alternatives(0)
    if not (sql or typing) and text.strip():
        raise InputError(tr("That search holds no word to look for."))
    return sql or "1", parameters


def _language(value: str) -> str:
    if (is_chinese := _LANGUAGES.get(value.lower())) is None:
        raise InputError(tr("The languages are lang:en and lang:zh."))
    return _IS_CHINESE if is_chinese else f"(NOT {_IS_CHINESE})"


def _anywhere_in_any_case(value: str) -> str:
    """A GLOB pattern. SQLite's LIKE and lower() know the case of ASCII letters only."""
    cases = ({each, each.lower()[0], each.upper()[0]} for each in value[:200])
    return (
        "*" + "".join(f"[{''.join(case)}]" if len(case) > 1 or case & set("*?[") else min(case) for case in cases) + "*"
    )


def _refuse_foreign(token: str) -> None:
    """Searched for as words, these would find nothing, or the wrong things."""
    if token[0] in _QUOTES or _FIELD.fullmatch(token) or "://" in token:
        return
    if re.match(r"[A-Za-z]{2,}:[^\s:]", token):
        said = tr(
            "“{field}:” is not a field. The fields are from:, to:, source:, lang: and title:.",
            field=token.split(":")[0],
        )
    elif re.fullmatch(r"(?:O?NEAR|ADJ|AROUND|PROX)/?\d*|(?i:near|w|pre)/\d+|.*[~^]\d+|\w+~", token):
        said = tr("“{token}” is not supported. Put words that must stand together in quotes.", token=token)
    elif token in ("&&", "||", "|", "XOR") or re.fullmatch(r"\w+\|+\w+", token):
        said = tr("“{token}” is not supported. Join words with AND, OR and NOT.", token=token)
    elif re.search(r"\*\w|[A-Za-z]\?[A-Za-z]|[A-Za-z]\[[A-Za-z-]+]", token):
        said = tr("“{token}” is not supported. The only wildcard is a star at a word's end, as in tank*.", token=token)
    else:
        return
    raise InputError(said)
