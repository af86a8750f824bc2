"""Sentences for the second stage of distilling. Only their words are used, never their labels."""

import random
import re
from pathlib import Path

from research.corpora import training_parts

# The most that is taken from each corpus. The others are never seen, so they can judge the table.
ENGLISH = {"current-events": 7000, "newsgroups": 9000, "reuters": 5000, "giveme5w": 3000, "allsides": 2500}
ENGLISH |= {"incidents": 1000, "spamassassin": 1500, "review-ace": 1500, "review-nudging": 2500}
ENGLISH |= {"review-kitchenham": 1000, "cohen-adhd": 500, "cohen-estrogens": 500}
CHINESE = {"dtels-zh": 18_000, "fudan-zh": 14_000, "ecob-zh": 7000}
HAN = re.compile("[\u4e00-\u9fff]")
_SENTENCE = {
    False: re.compile(r"[A-Z].{40,200}?(?:[.!?](?= )|$)"),
    True: re.compile("[^。！？；]{14,64}(?:[。！？；，]|$)"),
}


def passages(folder: Path, seed: int) -> tuple[list[str], list[str]]:
    """Distinct English and Chinese sentences and titles."""
    corpora, pick = training_parts(folder), random.Random(seed)

    def drawn(sizes: dict[str, int], is_chinese: bool) -> list[str]:
        found = {name: _sentences(corpora[name], is_chinese) for name in sizes}
        return [text for name, size in sizes.items() for text in pick.sample(found[name], min(size, len(found[name])))]

    return drawn(ENGLISH, False), drawn(CHINESE, True)


def _sentences(rows: list[dict], is_chinese: bool) -> list[str]:
    found = []
    for row in rows:
        text = ("" if is_chinese else " ").join(row["text"][:1500].split())
        found += [row["title"], *_SENTENCE[is_chinese].findall(text)]
    letters = HAN if is_chinese else re.compile("[a-z ]")
    return [
        text
        for text in dict.fromkeys(found)
        if len(letters.findall(text)) > max(0.7 * len(text), 10 if is_chinese else 30)
    ]
