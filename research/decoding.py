"""How often text comes out right when nothing declares its encoding, beside the bare call of each detector installed.

python -m research.decoding CORPORA [LOCALES]

English and Chinese come from news corpora, and other languages from the message catalogues in LOCALES.
"""

import gettext
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import opencc

from research.corpora import corpus
from tdt_app.sources.decoding import encoding_of
from tdt_app.sources.encoding_names import codec_for

CODE_PAGES = {"pl": 1250, "cs": 1250, "hu": 1250, "ru": 1251, "de": 1252, "fr": 1252, "el": 1253, "tr": 1254}
CODE_PAGES |= {"ja": 932, "ko": 949}


def samples(corpora: Path, locales: Path) -> Iterator[tuple[str, bytes, str]]:
    """Each is its kind, its bytes and its encoding."""
    english, chinese = ([row["text"] for row in corpus(corpora, name)[-50:]] for name in ("giveme5w", "ecob-zh"))
    traditional = list(map(opencc.OpenCC("s2tw").convert, chinese))
    for texts, encoding in ((chinese, "gb18030"), (traditional, "cp950"), (chinese, "utf-8")):
        for text in texts:
            yield "Chinese", text.encode(encoding, "ignore"), encoding
            yield "Chinese, 8 characters", text[30:38].encode(encoding, "ignore"), encoding
            start, end = (part.encode(encoding, "ignore") for part in (text[:200], text[200:]))
            yield "Chinese, one cut in half", start + "港".encode(encoding)[:-1] + b"\n" + end, encoding
    for text in english:
        yield "English", f"{text} It’s “over”.".encode("cp1252", "ignore"), "cp1252"
        yield "English in UTF-8, one stray byte", f"{text} It’s “over”. Caf".encode() + b"\xe9 ", "utf-8"
    chance = random.Random(1)
    for language, page in CODE_PAGES.items():
        messages = []
        for path in sorted(locales.glob(f"{language}/LC_MESSAGES/[!i]*.mo")):
            with path.open("rb") as stream, suppress(OSError, ValueError, IndexError):
                messages += [text for text in gettext.GNUTranslations(stream)._catalog.values() if len(text) > 40]
        for _ in range(15 if messages else 0):
            for kind, count in (("Ten other languages", 12), ("Ten other languages, one line", 1)):
                yield kind, "\n".join(chance.sample(messages, count)).encode(f"cp{page}", "ignore"), f"cp{page}"


def detectors() -> dict[str, Callable[[bytes], str | None]]:
    names = [name for name in ("chardet", "charset_normalizer", "cchardet") if find_spec(name)]
    bare = {name: lambda data, name=name: import_module(name).detect(data)["encoding"] for name in names}
    return {"TDT": encoding_of, **bare}


def main(corpora: str, locales: str = "/usr/share/locale") -> None:
    counts, right, calls = Counter(), Counter(), detectors()
    for kind, data, encoding in samples(Path(corpora), Path(locales)):
        counts[kind] += 1
        for name, detect in calls.items():
            found = data.decode(codec_for(detect(data)) or "utf-8", "replace")
            right[kind, name] += found == data.decode(encoding, "replace")
    for kind, count in counts.items():
        print(f"{kind:34} {count:4}", *(f" {name} {right[kind, name] / count:4.0%}" for name in calls))


if __name__ == "__main__":
    main(*sys.argv[1:])
