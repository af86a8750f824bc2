"""The words that the table knows: the commonest in `wordfreq`, and the names in CC-CEDICT."""

import re
from collections import defaultdict
from functools import cache

import numpy as np

from research.cedict import dictionary
from research.embedding.teacher import piece_counts

_ENGLISH_WORDS, _CHINESE_WORDS = 95_000, 75_000
_RAREST = 3e-8  # the frequency given to a name that the lists lack
_ENTRY = re.compile(r"\S+ ([\u4e00-\u9fff]+) \[(.)[^]]*\] /(.*)/")
_CROSS_REFERENCE = re.compile(r"(CL:|see |(old |erhua )?variant of|surname |(also|Taiwan) pr\.|also written|used in)")
_ASIDE = re.compile(r"\([^()]*\)|\[[^]]*\]|[\u4e00-\u9fff|]+|abbr\. (for|to)|\b(sb|sth|lit\.|fig\.)")
_NAME = re.compile(r"[A-Z][\w'.-]*(?: (?:[A-Z][\w'.-]*|of|the|and|for|de|al-\w+|bin|von|van))*(?<! of)(?<! the)")


def english_words() -> dict[str, float]:
    """Each word's frequency. A word is capitalised if the teacher knows it better so, as it does most names."""
    from wordfreq import get_frequency_dict

    known = get_frequency_dict("en")
    words = [word for word in known if re.fullmatch("[a-z][a-z0-9]+", word)][:_ENGLISH_WORDS]
    in_names = {word.lower() for name, _ in names() for word in re.findall("[A-Za-z]{3,}", name)}
    words += sorted((in_names & known.keys()) - set(words))
    capitalised = [word.capitalize() for word in words]
    is_name = piece_counts(capitalised) < piece_counts(words)
    return {str(spelt): known[word] for spelt, word in zip(np.where(is_name, capitalised, words), words, strict=True)}


def chinese_words() -> dict[str, float]:
    """Each word's frequency, in Simplified characters."""
    from wordfreq import get_frequency_dict

    known = get_frequency_dict("zh")
    words = [word for word in known if re.fullmatch("[\u4e00-\u9fff]{1,6}", word)]
    words = words[:_CHINESE_WORDS] + [word for word in words[: 2 * _CHINESE_WORDS] if word in senses()]
    words += [name for _, name in names() if len(name) <= 5 and name[-1] not in "县区乡镇"]
    return {word: known.get(word, _RAREST) for word in words}


@cache
def senses() -> dict[str, list[str]]:
    """Each Chinese word's English senses, the chief one first, without asides or descriptions."""
    found = defaultdict(list)
    for word, _, glosses in sorted(_entries(), key=lambda entry: entry[1]):  # common nouns before proper ones
        found[word] += glosses
    return {word: list(dict.fromkeys(glosses)) for word, glosses in found.items() if glosses}


@cache
def names() -> list[tuple[str, str]]:
    """English and Chinese spellings of the same person, place or organisation."""
    pairs = [
        (gloss, word)
        for word, is_proper, glosses in _entries()
        for gloss in glosses
        if is_proper and len(word) > 1 and _NAME.fullmatch(gloss)
    ]
    return list(dict.fromkeys(pairs))


def descriptions() -> dict[str, str]:
    """All that the dictionary says in English of each Chinese name, such as "president of Russia"."""
    found: dict[str, str] = defaultdict(str)
    for word, initial, glosses in _ENTRY.findall(dictionary()):
        if initial.isupper():
            found[word] += " " + re.sub(r"\[[^]]*\]|[^A-Za-z]+|\b(name|abbr|Tw)\b", " ", glosses)
    return found


@cache
def _entries() -> list[tuple[str, bool, list[str]]]:
    """CC-CEDICT's lines: a word, whether it is a proper noun (its reading is capitalised), and its senses."""
    entries = []
    for word, initial, glosses in _ENTRY.findall(dictionary()):
        kept = [gloss for gloss in re.split("/|; ", glosses) if not _CROSS_REFERENCE.match(gloss)]
        plain = [" ".join(_ASIDE.sub(" ", _ASIDE.sub(" ", gloss)).split(",")[0].split()) for gloss in kept]
        entries.append((word, initial.isupper(), [gloss for gloss in plain if gloss]))
    return entries
