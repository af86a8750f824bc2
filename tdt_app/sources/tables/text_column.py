"""Which column holds the text, by its name and by what is written in it."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from tdt_app.sources.tables import paths
from tdt_app.sources.tables.columns import Naming, is_apparatus, text_naming

_ROWS_LOOKED_AT = 200
_NO_WORDS = re.compile(r"https?://\S+|^[A-Za-z]:\\.*|^\d{4}-\d\d-\d\dT\S+$|^(?=[\w-]*\d)[\w-]++$", re.ASCII)
_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{2}|[^\W\d_]{2,}")
_FIGURE = re.compile(r"[-+(−$€£¥]{0,2}\s?\d[\d\s.,]*[%)]{0,2}|[-–—]")
_PROSE_WORDS = 3  # in one cell
SENTENCE_WORDS = 7  # in a column's usual cell
_FEW_ROWS = 20
_PROSE_SHARE = 0.6
_CELL_CHARACTERS = 2000


@dataclass(frozen=True, slots=True)
class Finding:
    """The text's column, if one was found. Otherwise `rivals` are those between which the analyst must choose."""

    column: str | None = None
    rivals: Sequence[str] = ()
    is_figures: bool = False


def words(cell: object) -> int:
    """Two Chinese characters count as a word. Addresses, timestamps and codes count as none."""
    return len(_WORD.findall(_NO_WORDS.sub("", cell[:_CELL_CHARACTERS]))) if isinstance(cell, str) else 0


def find_text(sample: Sequence[Mapping[str, Any]], roles: Mapping[str, str], described: Collection[str]) -> Finding:
    """`roles` are the columns' parts by their names alone, and `described` those known to be about the text."""
    named = roles.get("text")
    if named and text_naming(named) is Naming.PLAIN and any(_is_text(row.get(named)) for row in sample):
        return Finding(named)
    sample = sample[:_ROWS_LOOKED_AT]
    taken = {*roles.values(), *described} - {named}
    counts = _word_counts(sample, taken)
    total = {name: sum(cells) for name, cells in counts.items() if any(cells)}
    prose = {name: sum(count for count in counts[name] if count >= _PROSE_WORDS) for name in total}
    prose = {name: count for name, count in prose.items() if count >= 2 * len(sample) and not is_apparatus(name)}
    best = max(prose, key=prose.__getitem__, default=None)
    is_numeric = not roles.keys() & {"title", "label"} and _is_mostly_figures(sample)
    # Posts have counts beside them too, but are many, or have a date or an id. Otherwise a phrase only names its row.
    shortest = 2 * SENTENCE_WORDS if is_numeric and not taken and len(sample) < _FEW_ROWS else SENTENCE_WORDS
    has_sentences = {name for name in total if median(filter(None, counts[name])) >= shortest}

    if fitting := [name for name in total if text_naming(name) is not Naming.NONE]:
        column = named if named in total else max(fitting, key=total.__getitem__)
        # The likeliest name wins, unless it is only a user's "description" beside a "post_text".
        column = max([column, *(name for name in fitting if text_naming(name) is Naming.PLAIN)], key=total.__getitem__)
        if "." in column or not is_numeric or has_sentences or text_naming(column) is not Naming.SUMMARY:
            return Finding(column)
        return Finding(is_figures=True)
    if named and any(isinstance(row.get(named), dict | list) for row in sample):
        return Finding(named)
    if named:  # It is empty, or holds numbers. Records with no abstract are still records.
        is_doubtful = best and not ("title" in roles and text_naming(named) is Naming.SUMMARY)
        return Finding(rivals=[named, *prose]) if is_doubtful else Finding(named)
    if is_numeric and not has_sentences & prose.keys():
        return Finding(rivals=list(total), is_figures=True)
    if best and prose[best] >= _PROSE_SHARE * sum((prose if best in has_sentences else total).values()):
        return Finding(best)
    if has_sentences & prose.keys():
        return Finding(rivals=list(prose))
    if "title" in roles or ("label" in roles and ("id" in roles or not total)):
        return Finding()  # Titles alone, or labels for documents that the project has.
    if len(total) == 1:
        return Finding(next(iter(total)))
    return Finding(rivals=list(total), is_figures="label" not in roles)


def _is_text(cell: object) -> bool:
    return isinstance(cell, str) and any(map(str.isalpha, cell)) and _NO_WORDS.fullmatch(cell) is None


def _word_counts(sample: Sequence[Mapping[str, Any]], taken: Collection[str]) -> dict[str, list[int]]:
    counts: dict[str, list[int]] = defaultdict(list)
    for row in sample:
        for path, cell in paths.leaves({name: cell for name, cell in row.items() if name not in taken}):
            counts[path].append(words(cell) or _is_text(cell))
    return counts


def _is_mostly_figures(sample: Sequence[Mapping[str, Any]]) -> bool:
    cells = [cell for row in sample for cell in row.values() if cell is not None and cell != ""]
    figures = sum(isinstance(cell, int | float) or bool(_FIGURE.fullmatch(str(cell).strip())) for cell in cells)
    return figures > len(cells) / 2
