"""A PDF's text layer."""

import re
from typing import IO

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY, FPDF_PAGEOBJ_IMAGE, FPDFText_HasUnicodeMapError

from tdt_app.language import tr
from tdt_app.sources.dates import parse_date
from tdt_app.sources.decoding import unix_lines
from tdt_app.sources.readers.common.properties import real_title
from tdt_app.sources.records import Origin, Problem, Results, UnreadableError
from tdt_app.sources.references import news

_SAMPLED = 100  # characters a page
# Where a font does not say which characters it draws, PDFium guesses, often wrongly. Shares of such characters:
_WORTH_TELLING, _HOPELESS = 0.05, 0.8
_STAMP = 40  # characters: a scanner's mark or a page number is no text layer
_PAGES_NAMED = 5
# PDFium marks a hyphen that ends a line, and Chinese lines wrap in the middle of words.
_WRAPPING = re.compile(r"[\x02\ufffe]\n?|(?<=[\u4e00-\u9fff]{10})\n(?=[\u4e00-\u9fff])")
_NO_CHARACTER = re.compile(r"[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")


def read(stream: IO[bytes], origin: Origin) -> Results:
    try:
        pdf = pypdfium2.PdfDocument(stream.read())
    except pypdfium2.PdfiumError as error:
        if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
            raise UnreadableError.encrypted() from None
        raise
    with pdf:
        about = pdf.get_metadata_dict()
        pages, unmapped, scanned = [], [], []
        for number, page in enumerate(pdf, 1):
            layer = page.get_textpage()
            pages.append(layer.get_text_range())
            count = layer.count_chars()
            unmapped += [FPDFText_HasUnicodeMapError(layer, at) for at in range(0, count, 1 + count // _SAMPLED)]
            if count <= _STAMP and _is_picture(page):
                scanned.append(str(number))
            page.close()
    guessed = sum(unmapped) / max(len(unmapped), 1)
    text, lost = _NO_CHARACTER.subn("", _WRAPPING.sub("", unix_lines("\n\n".join(pages))))
    if sum(map(str.isalnum, text)) <= lost or guessed > _HOPELESS:
        message = tr("The PDF has no usable text layer, as with a scan. Run it through text recognition (OCR) first.")
        raise UnreadableError("no text layer", message)
    created = re.search(r"\d{14}|\d{8}", about.get("CreationDate", ""))
    date = parse_date(created[0]) if created else None
    yield news.articles(text, origin) or [
        origin.whole(text, real_title(about.get("Title")), date, author=about.get("Author"))
    ]
    if guessed > _WORTH_TELLING:
        message = tr(
            "About {share:.0%} of its text may be garbled: its fonts do not name their characters. "
            "Run it through text recognition (OCR).",
            share=guessed,
        )
        yield Problem(origin.path, "no text layer", message)
    if scanned:
        message = tr(
            "Pages with no text layer were left out: {count} (page {where}). Run it through text recognition (OCR).",
            count=len(scanned),
            where=", ".join(scanned[:_PAGES_NAMED]) + " …" * (len(scanned) > _PAGES_NAMED),
        )
        yield Problem(origin.path, "no text layer", message)


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    """Whether images cover most of it."""
    bounds = (image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return covered > page.get_width() * page.get_height() / 2
