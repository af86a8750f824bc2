"""Downloads from Nexis and Factiva, in any file format: many articles, each with a header and a closing line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from tdt_app.document import Document
from tdt_app.sources.dates import parse_date
from tdt_app.sources.records import Origin, Record, content_key

_NEXIS_END = re.compile(r"^[ \t]*(?:End of Document|Ende des Dokuments|Fin du document)[ \t]*$", re.MULTILINE)
_OLDER_NEXIS_START = re.compile(r"^[ \t]*(?:\d+ of \d+ DOCUMENTS?|Dokument \d+ von \d+)[ \t]*$", re.MULTILINE)
FACTIVA_END = re.compile(r"^[ \t]*(?:AN\s+)?(?:Do[ck]umento?|文件|文档|文檔) [A-Za-z0-9]{12,30}[ \t]*$", re.MULTILINE)
_CUES = ("ocument", "okument", "OCUMENT", "文件 ", "文档 ", "文檔 ")
_DATE = re.compile(
    r"(?:[^\W\d]+,? )?(?P<date>[^\W\d]{3,10}\.? \d\d?,? \d{4}|\d\d?\.? (?:de )?[^\W\d]{3,10}\.? (?:de )?\d{4}"
    r"|\d{4} ?年 ?\d\d? ?月(?: ?\d\d? ?日)?|[^\W\d]{3,10},? \d{4}).{0,50}"
)
_NEXIS_FIELD = re.compile(
    r"(?i)(byline|section|length|dateline|highlight|load-date|language|autor|rubrik|länge) ?:\s*(.*)", re.S
)
_NEXIS_FOOTER = re.compile(r"(?i)classification$|load-date ?:")
_PAGE_NUMBER = re.compile(r"Page \d+ of \d+( ©.*Factiva.*)?")
_WORD_COUNT = re.compile(r"\d[\d,. ]* ?(words|mots|Wörter|palabras|parole|palavras|字|語)")
_TIME = re.compile(r"\d\d?:\d\d.{0,8}")
_LANGUAGE = re.compile(
    r"English|Chinese.{0,15}|.{0,4}中文.{0,8}|German|Deutsch|French|Français|Spanish|Español|英文|英语"
)
_COPYRIGHT = re.compile(r"(?i)copyright|©|\(c\)|all rights reserved|版权|版權")
_FACTIVA_CODE = re.compile(
    r"(SE|HD|BY|CR|WC|PD|ET|SN|SC|ED|PG|VOL|LA|CY|LP|TD|CT|RF|ART|CO|IN|NS|RE|IPC|IPD|PUB|AN)(?:\t+| {2,}|$)(.*)", re.S
)
_HEADER_LINES = 12
_SECTION_WORDS = 2


@dataclass(slots=True)
class Article:
    body: Sequence[str]
    title: str = ""
    date: datetime | None = None
    outlet: str = ""
    author: str = ""


def articles(text: str, origin: Origin) -> list[Record]:
    """Each article of a download; none if the text is something else."""
    return records(list(_articles(text)), origin) if any(cue in text for cue in _CUES) else []


def records(found: Sequence[Article], origin: Origin) -> list[Record]:
    if not any(article.date and article.outlet for article in found):
        return []
    made = []
    for article in found:
        body = "\n\n".join(article.body)
        meta = {name: value for name, value in (("outlet", article.outlet), ("author", article.author)) if value}
        key = content_key(article.title, body, article.date, article.outlet)
        if body or article.title:
            document = Document(
                body, f"{origin.scope}#{key}", article.title, article.date, origin.path, None, meta or None
            )
            made.append(Record(document, folder=origin.folder))
    if len(made) == 1:
        made[0].document.id = origin.scope  # The file is the document.
    return made


def _articles(text: str) -> Iterator[Article]:
    """An article whose header is not understood keeps all its lines as its text."""
    if len(parts := _NEXIS_END.split(text)) > 1:
        yield from (_nexis(_lines(part)) for part in parts)
    elif len(parts := _OLDER_NEXIS_START.split(text)) > 1:
        yield from (_older_nexis(_paragraphs(part)) for part in parts[1:])  # The first is the request's cover.
    elif len(parts := FACTIVA_END.split(text)) > 1:
        *whole, last = (factiva(_lines(part)) for part in parts)
        yield from whole + [last] * bool(last.date)  # What follows the last article is the search's summary.


def _nexis(lines: list[str]) -> Article:
    """Headline, outlet, date, copyright, labelled fields, "Body", the text, and more labelled fields."""
    start = lines.index("Body") if "Body" in lines else 0
    dated = [at for at in range(max(start - 2 * _HEADER_LINES, 1), start) if _date(lines[at])]
    if not dated:
        return Article(lines)
    at = dated[-1]
    # A PDF wraps a long headline, but only the first article has a cover page above it.
    title = lines[: at - 1] if at <= 4 else lines[at - 2 : at - 1]
    fields = _fields(lines[at:start])
    body = lines[start + 1 :]
    end = next((at for at, line in enumerate(body) if _NEXIS_FOOTER.match(line)), len(body))
    text = [*filter(None, [fields.get("highlight")]), *body[:end]]
    return Article(text, " ".join(dict.fromkeys(title)), _date(lines[at]), lines[at - 1], fields.get("byline", ""))


def _older_nexis(paragraphs: list[str]) -> Article:
    """Outlet, date, headline, fields labelled in capitals, the text, and more such fields."""
    at = next((at for at, each in enumerate(paragraphs[:_HEADER_LINES]) if at and _date(each)), None)
    if at is None:
        return Article(paragraphs)
    rest = paragraphs[at + 1 :]
    rest = rest[: next((at for at, each in enumerate(rest) if _NEXIS_FOOTER.match(each)), len(rest))]
    fields = _fields(rest)
    title, *text = [each for each in rest if not _NEXIS_FIELD.match(each)] or [""]
    if rest and _NEXIS_FIELD.match(rest[0]):  # It has no headline.
        title, text = "", [title, *text]
    text = [*filter(None, [fields.get("highlight")]), *text]
    return Article(text, title, _date(paragraphs[at]), paragraphs[at - 1], fields.get("byline", ""))


def factiva(lines: list[str]) -> Article:
    """Section, headline, byline, word count, date, time, outlet, its code, page, language, copyright and the text."""
    fields = _coded_fields(lines)
    if "HD" in fields and "PD" in fields:
        title, date, outlet, author = (" ".join(fields.get(code, ())) for code in ("HD", "PD", "SN", "BY"))
        body = [line for code in ("LP", "TD", "ART") for line in fields.get(code, ())]
        return Article(body, title, _date(date), outlet, author)
    count = next(
        (at for at in range(len(lines) - 1) if _WORD_COUNT.fullmatch(lines[at]) and _date(lines[at + 1])), None
    )
    if count is None:
        return Article(lines)
    above = lines[max(count - 3, 0) : count]
    if len(above) == 3 or (len(above) == 2 and _is_section(*above)):
        above = above[1:] if not _is_section(*above[-2:]) else above[-1:]
    title, author = [*above, "", ""][:2]
    outlet, *rest = lines[count + 2 + any(map(_TIME.fullmatch, lines[count + 2 : count + 3])) :] or [""]
    header = next((at + 1 for at, line in enumerate(rest[:_HEADER_LINES]) if _LANGUAGE.fullmatch(line)), None)
    if header is None:
        header = next((at for at, line in enumerate(rest[:_HEADER_LINES]) if _COPYRIGHT.search(line[:100])), 0)
    header += any(_COPYRIGHT.search(line[:100]) for line in rest[header : header + 1])
    return Article(rest[header:], title, _date(lines[count + 1]), outlet, author)


def _coded_fields(lines: list[str]) -> dict[str, list[str]]:
    """Factiva's "Full article plus indexing" puts a code before each field."""
    fields: dict[str, list[str]] = {}
    current: list[str] = []
    for line in lines:
        if coded := _FACTIVA_CODE.match(line):
            current, line = fields.setdefault(coded[1], []), coded[2].strip()
        current += [line] * bool(line)
    return fields


def _is_section(line: str, following: str) -> bool:
    """Whether two lines are a section and a headline, and not a headline and a byline."""
    is_short = len(line.split()) <= _SECTION_WORDS and (line.isascii() or len(line) <= 2 * _SECTION_WORDS)
    return is_short and len(following) > len(line) and not following.lower().startswith("by ")


def _fields(lines: Sequence[str]) -> dict[str, str]:
    return {found[1].lower().replace("autor", "byline"): found[2] for found in map(_NEXIS_FIELD.match, lines) if found}


def _date(line: str) -> datetime | None:
    found = None if _COPYRIGHT.match(line) else _DATE.fullmatch(line)
    return parse_date(found["date"]) if found else None


def _lines(text: str) -> list[str]:
    lines = (line.replace("\xa0", " ").strip() for line in text.split("\n"))
    return [line for line in lines if line and not _PAGE_NUMBER.fullmatch(line)]


def _paragraphs(text: str) -> list[str]:
    blocks = re.split(r"\n\s*\n", text.strip())
    return [" ".join(block.split()) for block in (blocks if len(blocks) > 1 else _lines(text))]
