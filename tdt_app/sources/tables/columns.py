"""Which column of a table, or field of a JSON object, plays which part."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache

from tdt_app.language import tr
from tdt_app.sources.records import Columns, UnreadableError
from tdt_app.sources.tables.exports import is_export

# The likeliest name comes first. Names are compared without case, spaces or punctuation.
_PLAIN_TEXT = (
    "text fulltext body content articletext articlebody bodytext contenttext contents article document message "
    "正文 内容 內容 全文 文本 文章内容 文章內容 新闻内容 新聞內容 正文内容 內文 文章 selftext rawcontent "
)
_POST = "tweet post comment review transcript sentence 评论 評論 "
_SUMMARY = "abstract abstractnote summary description 摘要 简介 描述"
_USUAL_NAMES = {
    "text": _PLAIN_TEXT + _POST + _SUMMARY,
    "title": "title headline subject heading articletitle documenttitle primarytitle "
    "标题 標題 题目 題目 题名 篇名 新闻标题 新聞標題 文章标题 文章標題",
    "date": "date published publishedat publisheddate publishdate publicationdate datepublished pubdate publishtime "
    "datetime timestamp createdat created creationdate createddate posted postedat sent pubtime createdutc createtime "
    "日期 发布时间 發布時間 發佈時間 发布日期 發布日期 發佈日期 发表时间 發表時間 time 时间 時間",
    "id": "id docid documentid articleid tweetid postid uuid guid uid identifier 编号 編號 文档编号 序号 序號",
    "label": "labels label topic category categories class cats 标签 標籤 标注 標註 类别 類別 分类 分類 主题 主題 栏目",
    "url": "url link permalink 链接 鏈接 連結 网址 網址",
}
# These describe a document, and stay among its meta under their own names too.
_DETAIL_NAMES = {
    "author": "author authors authorfullnames byline creator from sender username screenname "
    "作者 用户昵称 发布者 发件人",
    "outlet": "outlet publication publicationtitle sourcetitle journal journalbook containertitle newspaper source "
    "sourcename publisher 文献来源 来源 來源 媒体 媒體 出处 出處 刊名 报纸",
    "year": "year publicationyear pubyear yearpublished 年 年份 年度 发表年份 出版年",
    "month": "month 月 月份",
    "day": "day 日",
    "time": "time 时间 時間 发布时间 發布時間 發佈時間 发表时间 publishtime timeofday",
}
_NAMES = {role: names.split() for role, names in _USUAL_NAMES.items()}
_DETAILS = {role: names.split() for role, names in _DETAIL_NAMES.items()}
_ALL_NAMES = {name for names in _NAMES.values() for name in names}
# A compound name means what its last word does: "review_text", "微博正文", "News Title".
_HEADS = {
    "text": re.compile(r".(text|body|content|正文|内容|內容|全文|文本)$"),
    "summary": re.compile(r".(abstract|summary|message|摘要)$"),
    "title": re.compile(r"(?<!job)(?<!short)(?<!series)(title|headline|标题|標題|题名)$"),
    "date": re.compile(r"(?<!candi)(?<!up)(date|datetime|timestamp|日期|时间|時間)$"),
}
_OTHER_DATE = re.compile(
    r"updat|modif|access|edit|birth|(?<!s)enddate|due|expir|(?<!up)load|crawl|scrap|更新|修改|采集|爬取|出生|注册|截止"
)
_APPARATUS = re.compile(
    r"author|keyword|tags|citation|affiliation|address|attachment|path|file|作者|关键词|單位|单位|机构|基金|地址"
)
_BILINGUAL = re.compile(r"([ -~]+?)\s*[-/|_(（\n]\s*([^ -~]+)[)）]?|([^ -~]+?)\s*[-/|_(（\n ]\s*([ -~]+)[)）]?")
_LONGEST_NAME = 200


class Naming(Enum):
    """What a column's name says that it holds."""

    PLAIN = auto()  # a document's text
    POST = auto()  # perhaps that, or perhaps a count, as under "comment"
    SUMMARY = auto()
    NONE = auto()


@lru_cache(maxsize=1 << 15)
def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()) or name


def cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, dict):
        cell = [value for value in cell.values() if not isinstance(value, bool)]
    if isinstance(cell, list):
        return "\n".join(filter(None, map(cell_text, cell)))
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else str(cell)


def chosen_names(columns: Columns) -> dict[str, str]:
    """The parts that the analyst gave a column, or none."""
    return {role: name for role in _NAMES if (name := getattr(columns, role, None)) is not None}


def count_known(cells: Iterable[str], columns: Columns) -> int:
    """How many of these cells are the name of a column."""
    chosen = {plain(name) for name in chosen_names(columns).values() if name}
    names = (cell[:_LONGEST_NAME] for cell in cells)
    return sum(plain(name) in chosen or not _ALL_NAMES.isdisjoint(_spellings(name)) for name in names)


def assign(names: Sequence[str], columns: Columns) -> dict[str, str]:
    """The column for each part that has one, by the analyst's choice and then by the usual names."""
    by_plain = _by_plain(names, columns)
    chosen = chosen_names(columns)
    roles = {
        role: name if name in names else by_plain[plain(name)]
        for role, name in chosen.items()
        if name and plain(name) in by_plain
    }
    exported = is_export(names)
    for role, usual in _NAMES.items():
        if role not in chosen:
            candidates = (by_plain[name] for name in (usual[:1] if exported else usual) if name in by_plain)
            if found := next((name for name in candidates if name not in roles.values()), None):
                roles[role] = found
    for role in [] if exported else sorted({"title", "date"} - roles.keys() - chosen.keys()):
        described = details(names, columns, roles)
        if role == "date" and "year" in described:
            continue  # A "Publication Year" says more than a "Create Date".
        taken = {*roles.values(), *described.values()}
        compound = (name for key, name in by_plain.items() if _HEADS[role].search(key) and not _OTHER_DATE.search(key))
        if found := next((name for name in compound if name not in taken), None):
            roles[role] = found
    return roles


def details(names: Sequence[str], columns: Columns, roles: Mapping[str, str]) -> dict[str, str]:
    """The columns for the author, the outlet, and the parts of a date that is spread over several."""
    # A search engine's `_source` is the whole document.
    by_plain = _by_plain([name for name in names if name not in roles.values() and name[:1] != "_"], columns)
    found = {role: next((by_plain[name] for name in usual if name in by_plain), "") for role, usual in _DETAILS.items()}
    return {role: name for role, name in found.items() if name}


@lru_cache(maxsize=1 << 12)
def text_naming(path: str) -> Naming:
    spellings = _spellings(path) + _spellings(path.rpartition(".")[2])
    for naming, names in ((Naming.PLAIN, _PLAIN_TEXT), (Naming.POST, _POST), (Naming.SUMMARY, _SUMMARY)):
        if not set(spellings).isdisjoint(names.split()):
            return naming
    if any(map(_HEADS["text"].search, spellings)):
        return Naming.PLAIN
    return Naming.SUMMARY if any(map(_HEADS["summary"].search, spellings)) else Naming.NONE


def is_apparatus(name: str) -> bool:
    """Whether a column lists authors, keywords or the like, which can be as long as a text."""
    return _APPARATUS.search(plain(name.rpartition(".")[2])) is not None


def require_chosen(names: Collection[str], columns: Columns) -> None:
    present = set(map(plain, names))
    for name in chosen_names(columns).values():
        if name and plain(name) not in present:
            message = tr(
                "There is no column “{name}”. The columns are: {names}.", name=name, names=", ".join(list(names)[:30])
            )
            raise UnreadableError("ambiguous", message)


def _by_plain(names: Sequence[str], columns: Columns) -> dict[str, str]:
    """Each column under every spelling of its name. The neighbours of a nested text go by their last name too."""
    parent = (columns.text or "").rpartition(".")[0] + "."
    beside = [(plain(name.removeprefix(parent)), name) for name in names if name.startswith(parent)]
    whole = [(plain(name), name) for name in names]
    parts = [(key, name) for name in names for key in _spellings(name)]
    by_plain: dict[str, str] = {}
    for key, name in beside + whole + parts:
        by_plain.setdefault(key, name)
    return by_plain


@lru_cache(maxsize=1 << 15)
def _spellings(name: str) -> tuple[str, ...]:
    """The name; each language's half of "Title-题名"; and "Date (UTC)" without its remark."""
    halves = found.groups() if (found := _BILINGUAL.fullmatch(name[:_LONGEST_NAME])) else ()
    if len(halves) and not halves[0] and plain(halves[2]) not in _ALL_NAMES:
        halves = halves[2:3]  # "用户 ID" is one name.
    return tuple(
        map(plain, filter(None, (name, *halves, re.sub(r"\s*[(（][^()（）]*[)）]$", "", name[:_LONGEST_NAME]))))
    )
