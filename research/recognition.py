"""The character accuracy and speed of text recognition, on pages printed from texts that are known.

python -m research.recognition FONT ENGLISH.jsonl.xz CHINESE.jsonl.xz [PAGE_KIND ...]

FONT must have Chinese characters. Accuracy is one less the edit distance for each character, without white space.
"""

import io
import json
import lzma
import re
import sys
import time
import unicodedata
from itertools import islice

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from tdt_app.sources.scans.recognising import text_in

A4, MARGIN, LETTERS, LEADING = (1654, 2339), 170, 30, 50  # pixels, at 200 to the inch: type of 11 points


def printed(text: str, font: ImageFont.FreeTypeFont, columns: int) -> tuple[Image.Image, str]:
    """A full page, and the part of the text that is on it."""
    page, lines, gutter = Image.new("L", A4, 255), [""], 60
    width, rows = (A4[0] - 2 * MARGIN - gutter * (columns - 1)) // columns, (A4[1] - 2 * MARGIN) // LEADING
    for word in re.findall(r"[!-~‘’]+ ?|.", text[:6000]):
        if font.getlength(lines[-1] + word) > width:
            lines.append("")
        lines[-1] += word
    for number, line in enumerate(lines := lines[: rows * columns]):
        place = MARGIN + number // rows * (width + gutter), MARGIN + number % rows * LEADING
        ImageDraw.Draw(page).text(place, line, font=font, fill=0)
    return page, "".join(lines)


def worn(page: Image.Image) -> Image.Image:
    """As a poor scanner gives it: askew, blurred, grey and grainy, at 120 pixels to the inch, in JPEG."""
    page = page.rotate(2, Image.Resampling.BICUBIC, fillcolor=255).filter(ImageFilter.GaussianBlur(1))
    pixels = np.asarray(page.resize((A4[0] * 3 // 5, A4[1] * 3 // 5))) * 0.7 + 40
    pixels += np.random.default_rng(0).normal(0, 10, pixels.shape)
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(saved := io.BytesIO(), "JPEG", quality=40)
    return Image.open(saved)


def accuracy(found: str, truth: str) -> float:
    one, other = (np.array([*map(ord, "".join(unicodedata.normalize("NFKC", t).split()))]) for t in (found, truth))
    steps = row = np.arange(len(other) + 1)
    for number, letter in enumerate(one, 1):
        row = np.concatenate([[number], np.minimum(row[:-1] + (other != letter), row[1:] + 1)])
        row = np.minimum.accumulate(row - steps) + steps
    return 1 - row[-1] / len(other)


KINDS = {
    "clean": (1, lambda page: page),
    "worn": (1, worn),
    "columns": (2, worn),
    "sideways": (1, lambda page: page.rotate(90, expand=True)),
}


def main(font_path: str, english: str, chinese: str, *kinds: str) -> None:
    font = ImageFont.truetype(font_path, LETTERS)
    text_in(printed("Warm up", font, 1)[0])
    for language, corpus in (("English", english), ("Chinese", chinese)):
        with lzma.open(corpus) as lines:
            texts = [" ".join(json.loads(line)["text"].split()) for line in islice(lines, 100)]
        for number, (kind, (columns, treat)) in enumerate(KINDS.items()):
            if kind in (kinds or KINDS):
                page, truth = printed(" ".join(texts[20 * number :]), font, columns)
                picture, began = treat(page), time.process_time()
                found = text_in(picture)
                rate = 60 / (time.process_time() - began)
                print(f"{language} {kind:9} {accuracy(found, truth):7.2%} {rate:5.1f} pages a processor-minute")


if __name__ == "__main__":
    main(*sys.argv[1:])
