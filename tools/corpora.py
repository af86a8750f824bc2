"""Labelled corpora, as the fitting scripts and the benchmarks read them."""

import json
import lzma
from pathlib import Path


def corpus(folder: Path, name: str) -> list[dict]:
    """The lines of NAME.jsonl.xz, in stream order: `id`, `title`, `text`, `date` or null, `labels`, perhaps `split`."""
    with lzma.open(folder / f"{name}.jsonl.xz") as lines:
        return [json.loads(line) for line in lines]
