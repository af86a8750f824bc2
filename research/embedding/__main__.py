"""Distil the table of term vectors: python -m research.embedding CORPORA

It needs the `distil` extra, downloads two sentence models, and takes about 30 minutes of one core. The teachers'
answers are kept in --cache, so that another run takes a minute.
"""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from research.embedding import passages, teacher, vocabulary
from research.embedding.distil import Name, Settings, Taught, distil
from tdt_app.engine.embedding import FOLDER

SEED = 0


def taught(english: list[str], chinese: list[str], cache: Path) -> list[Taught]:
    return [
        Taught(english, *(teacher.embedded(name, english, cache) for name in (teacher.MULTILINGUAL, teacher.ENGLISH))),
        Taught(chinese, teacher.embedded(teacher.MULTILINGUAL, chinese, cache)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--cache", type=Path, default=Path(".cache", "teachers"))
    arguments, settings = parser.parse_args(), Settings()
    english, chinese = vocabulary.english_words(), vocabulary.chinese_words()
    words = taught(list(english), list(chinese), arguments.cache)
    sentences = taught(*passages.passages(arguments.corpora, SEED), arguments.cache)
    frequencies = [np.array(list(known.values())) for known in (english, chinese)]
    described = vocabulary.descriptions()
    names = [
        Name(one, other, described[other], chinese[other]) for one, other in vocabulary.names() if other in chinese
    ]
    table = distil(words, frequencies, vocabulary.senses(), names, sentences, settings)
    FOLDER.mkdir(exist_ok=True)
    for name in ("keys", "scales", "vectors"):
        np.save(FOLDER / f"{name}.npy", getattr(table, name))
    record = {
        "teachers": [teacher.MULTILINGUAL, teacher.ENGLISH],
        "words": {"English": len(english), "Chinese": len(chinese)},
        "most_sentences": passages.ENGLISH | passages.CHINESE,
        "seed": SEED,
        "settings": asdict(settings),
    }
    (FOLDER / "fit.json").write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
