"""Labelled corpora: a folder of NAME.jsonl.xz, with a document a line in order of time."""

import json
import lzma
from pathlib import Path


def corpus(folder: Path, name: str) -> list[dict]:
    """The documents, each with `id`, `title`, `text`, `date` or null, `labels`, and perhaps `split`."""
    with lzma.open(folder / f"{name}.jsonl.xz") as lines:
        return [json.loads(line) for line in lines]


def names_in(folder: Path) -> list[str]:
    return sorted(path.name.removesuffix(".jsonl.xz") for path in folder.glob("*.jsonl.xz"))


def training_parts(folder: Path) -> dict[str, list[dict]]:
    """Every corpus, less the documents that are in the test split of any of them."""
    corpora = {name: corpus(folder, name) for name in names_in(folder)}
    tested = {_key(row) for rows in corpora.values() for row in rows if row.get("split") == "test"}
    return {name: [row for row in rows if _key(row) not in tested] for name, rows in corpora.items()}


def _key(row: dict) -> tuple[str, str]:
    return row["title"], row["text"][:200]


# Corpora that are left out of a fit together. Those that share documents are in one fold.
FOLDS = (
    ("desk-xl", "reuters", "giveme5w", "dtels-zh", "current-events"),
    ("groups-fudan-xl", "newsgroups", "fudan-zh", "uci-news", "sms", "allsides"),
    ("sib200-xl", "ohsumed", "tnews-zh", "ecbplus", "spamassassin", "headlines", "incidents", "ecob-zh"),
)


def fold_of(name: str) -> int:
    """The number of the corpus's fold, or -1 if it is always fitted on."""
    return next((number for number, fold in enumerate(FOLDS) if name in fold), -1)
