"""A picture to its text, by the PP-OCR models that come inside RapidOCR's package."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from tdt_app.sources.scans.layout import in_reading_order

MOST_PIXELS = 6_000_000  # an A4 page at 250 to the inch
_FINDING_PIXELS = 1280 * 900  # Lines are found in a smaller copy, and read in the picture itself.
_SURE = 0.6  # Below this score, what was taken for a line is usually a stain or part of a drawing.
# A word may be hyphenated at the end of a line, and a Chinese one is simply broken there.
_WRAPPING = re.compile(r"(?<=[a-z]{2})-\n(?=[a-z]{2})|(?<=[\u4e00-\u9fff]{10})\n(?=[\u4e00-\u9fff])")
_SHORTEST_PAGE = 800
_LINES_FOR_DIRECTION = 5


def text_in(picture: Image.Image) -> str:
    """Whichever way up it is."""
    return _WRAPPING.sub("", "\n".join(filter(None, map(_text_on_page, _pages(picture)))))


def _pages(picture: Image.Image) -> Iterator[Image.Image]:
    """A long screenshot or a till roll is cut into pages, each time at the emptiest row."""
    length, top = max(picture.width, _SHORTEST_PAGE), 0
    while picture.height - top > 2 * length:
        rows = np.asarray(picture.crop((0, top + length, picture.width, top + 3 * length // 2)).convert("L"))
        bottom = top + length + int(rows.std(axis=1).argmin())
        yield picture.crop((0, top, picture.width, bottom))
        top = bottom
    yield picture.crop((0, top, *picture.size))


def _text_on_page(picture: Image.Image) -> str:
    from rapidocr.utils.process_img import get_rotate_crop_image

    engine, pixels = _engine(), np.ascontiguousarray(np.asarray(picture.convert("RGB"))[:, :, ::-1])
    shrink = max((picture.width * picture.height / _FINDING_PIXELS) ** 0.5, 1)
    small = picture.convert("RGB").resize((round(picture.width / shrink), round(picture.height / shrink)))
    found = engine(small, use_det=True, use_cls=False, use_rec=False)
    if getattr(found, "boxes", None) is None:
        return ""
    boxes = np.asarray(found.boxes, np.float32) * np.float32(shrink)
    sizes = np.ptp(boxes, axis=1)
    is_sideways = sizes[:, 1].sum() > 1.5 * sizes[:, 0].sum()
    crops = [get_rotate_crop_image(pixels, box.copy()) for box in boxes]  # It lays tall ones down.
    is_upside_down = _is_upside_down(crops)
    if is_upside_down:
        crops = [np.ascontiguousarray(crop[::-1, ::-1]) for crop in crops]
    read = engine.recognize_txt(crops)
    kept = [at for at, score in enumerate(read.scores) if score >= _SURE and read.txts[at].strip()]
    upright = (boxes[..., ::-1] * [1, -1] if is_sideways else boxes) * (-1 if is_upside_down else 1)
    return in_reading_order(upright[kept], [read.txts[at].strip() for at in kept])


def _is_upside_down(crops: list[np.ndarray]) -> bool:
    """By the starts of the longest lines. One line alone is often misjudged, so the page is turned as a whole."""
    longest = sorted(crops, key=lambda crop: -crop.shape[1])[:_LINES_FOR_DIRECTION]
    pieces = [crop[:, at : at + 4 * len(crop)] for crop in longest for at in range(0, crop.shape[1], 4 * len(crop))[:3]]
    _, judged = _engine().cls_and_rotate(pieces)
    return sum((score - 0.5) * (1 if angle == "180" else -1) for angle, score in judged.cls_res) > 0.1 * len(pieces)


@cache
def _engine() -> Any:
    import rapidocr

    # With the paths given, the library never looks for a model on the network.
    models = Path(rapidocr.__file__).with_name("models")
    parts = {f"{part}.model_path": str(next(models.glob(f"*_{part.lower()}_*.onnx"))) for part in ("Det", "Cls", "Rec")}
    threads = max((os.cpu_count() or 1) // 2, 1)  # The window keeps the other half.
    settings = {
        "Global.log_level": "critical",
        "Global.max_side_len": 30_000,
        "Det.limit_side_len": 320,
        "Rec.rec_batch_num": 1,  # A batch is padded to its longest line.
        "EngineConfig.onnxruntime.intra_op_num_threads": min(threads, 4),
    }
    return rapidocr.RapidOCR(params=parts | settings)
