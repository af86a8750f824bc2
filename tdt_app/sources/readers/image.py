"""A photo or scan, whose text has to be recognised. Each frame of a TIFF file is a page."""

import io
import re
from typing import IO

import pi_heif
from PIL import ExifTags, Image, ImageOps

from tdt_app.document import PAGE_BREAK
from tdt_app.language import tr
from tdt_app.sources.dates import parse_date
from tdt_app.sources.records import Origin, Results, UnreadableError
from tdt_app.sources.scans.waiting import Scan, recognised

_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "GIF", "BMP", "HEIF", "AVIF", "JPEG2000")
_ICON = 100  # pixels on the longer side
_THINNEST = 12

pi_heif.register_heif_opener()


def read(stream: IO[bytes], origin: Origin) -> Results:
    data = stream.read()
    with _opened(io.BytesIO(data)) as image:
        if max(image.size) <= _ICON or min(image.size) < _THINNEST:
            raise UnreadableError("no text layer", tr("The picture is too small to hold text."))
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        taken = str(image.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal, ""))
    pages = recognised("image", data, [*range(1, count + 1)], origin)
    if isinstance(pages, Scan):
        yield pages
    elif any(pages.values()):
        date = parse_date(re.sub(r"^(\d{4}):(\d\d):", r"\1-\2-", taken))
        yield [origin.whole(PAGE_BREAK.join(pages[page] for page in sorted(pages)), date=date)]
    else:
        raise UnreadableError("no text layer", tr("Text recognition found no text in it."))


def picture_of(stream: IO[bytes], page: int, most_pixels: int) -> Image.Image:
    image = _opened(stream)
    if image.format == "TIFF":
        image.seek(page - 1)
    across, down = (float(each) or 1 for each in image.info.get("dpi", (1, 1)))
    stretch = across / down if 1.5 < across / down < 2.5 else 1  # A fax's pixels are twice as tall as wide.
    picture = ImageOps.exif_transpose(image)
    if picture.mode.startswith("I;16"):
        picture = picture.point(lambda level: level / 256).convert("L")
    # What is transparent would otherwise be black, like the letters on it.
    picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA")).convert("RGB")
    scale = min((most_pixels / (picture.width * picture.height * stretch)) ** 0.5, 1)
    return picture.resize((round(picture.width * scale), round(picture.height * scale * stretch)))


def _opened(stream: IO[bytes]) -> Image.Image:
    try:
        return Image.open(stream, formats=_FORMATS)
    except Image.DecompressionBombError:
        raise UnreadableError("too large", tr("The picture has too many pixels.")) from None
    except Image.UnidentifiedImageError:
        raise UnreadableError("damaged", tr("The picture is damaged.")) from None
