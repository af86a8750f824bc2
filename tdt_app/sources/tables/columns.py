"""Which column of a table, or field of a JSON object, plays which part."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from tdt_app.language import tr
from tdt_app.sources.records import Columns, UnreadableError
from tdt_app.sources.tables.exports import is_export

# The likeliest name comes first. Names are compared without case, spaces or punctuation.
_USUAL_NAMES = {
    "text": "text fulltext body content articletext articlebody bodytext contenttext contents article document message "
    "正文 内容 內容 全文 文本 文章内容 文章內容 新闻内容 新聞內容 正文内容 內文 文章 "
    "tweet post comment review transcript sentence abstract summary description 评论 評論 摘要 简介 描述",
    "title": "title headline subject heading articletitle 标题 標題 题目 題目 题名 新闻标题 新聞標題 文章标题 文章標題",
    "date": "date published publishedat publisheddate publishdate publicationdate datepublished pubdate publishtime "
    "datetime timestamp createdat created creationdate createddate posted postedat sent time "
    "日期 发布时间 發布時間 發佈時間 发布日期 發布日期 發佈日期 发表时间 發表時間 时间 時間",
    "id": "id docid documentid articleid uuid guid uid identifier 编号 編號 文档编号 序号 序號",
    "label": "labels label topic category categories class 标签 標籤 标注 標註 类别 類別 分类 分類 主题 主題 栏目",
    "url": "url link permalink 链接 鏈接 連結 网址 網址",
}
_NAMES = {role: names.split() for role, names in _USUAL_NAMES.items()}
_ALL_NAMES = {name for names in _NAMES.values() for name in names}
_LONGEST_NAME = 200
_PROSE_LENGTH = 15
_PROSE_SHARE = 0.6


@lru_cache(maxsize=1 << 15)
def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()) or name


def cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, dict):
        cell = list(cell.values())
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
    return sum(name in _ALL_NAMES or name in chosen for name in (plain(cell[:_LONGEST_NAME]) for cell in cells))


def assign(names: Sequence[str], columns: Columns) -> dict[str, str]:
    """The column for each part that has one, by the analyst's choice and then by the usual names."""
    by_plain = {plain(name): name for name in reversed(names)}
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
    return roles


def require_chosen(names: Collection[str], columns: Columns) -> None:
    present = set(map(plain, names))
    for name in chosen_names(columns).values():
        if name and plain(name) not in present:
            message = tr(
                "There is no column “{name}”. The columns are: {names}.", name=name, names=", ".join(list(names)[:30])
            )
            raise UnreadableError("ambiguous", message)


def prose_column(names: Sequence[str], sample: Sequence[Mapping[str, Any]]) -> str | None:
    """The one column among `names` that holds most of the writing, if there is one."""
    lengths = {name: sum(len(cell) for row in sample if isinstance(cell := row.get(name), str)) for name in names}
    longest = max(lengths, key=lengths.__getitem__, default=None)
    if longest is None or lengths[longest] < max(_PROSE_LENGTH * len(sample), _PROSE_SHARE * sum(lengths.values())):
        return None
    return longest
