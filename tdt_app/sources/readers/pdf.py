"""A PDF's pages, from their text layer or, where that is missing or garbled, from text recognition."""

import re
from typing import IO, Any, NamedTuple

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY, FPDF_PAGEOBJ_IMAGE, FPDFText_HasUnicodeMapError

from tdt_app.document import PAGE_BREAK
from tdt_app.language import tr
from tdt_app.sources.dates import parse_date
from tdt_app.sources.decoding import unix_lines
from tdt_app.sources.readers.common.properties import real_title
from tdt_app.sources.records import Origin, Problem, Record, Results, UnreadableError
from tdt_app.sources.references import news
from tdt_app.sources.scans.waiting import Scan, recognised

_SAMPLED = 100  # characters a page
# Where a font does not say which characters it draws, PDFium guesses, often wrongly. Shares of such characters:
_WORTH_TELLING, _DOUBTFUL, _HOPELESS = 0.05, 0.1, 0.8
# A page number, a scanner's mark or a court's heading is no text layer. For so many characters at most, the share of
# a page that pictures must cover:
_SCANNED = ((40, 0.25), (200, 0.9))
_OUTLINES = 50  # so many drawings on a page with no text may be letters
_FINEST = 300 / 72  # pixels to the point
# PDFium marks a hyphen that ends a line, and Chinese lines wrap in the middle of words.
_WRAPPING = re.compile(r"[\x02\ufffe]\n?|(?<=[\u4e00-\u9fff]{10})\n(?=[\u4e00-\u9fff])")
_NO_CHARACTER = re.compile(r"[\0-\x08\x0c\x0e-\x1f\ue000-\uf8ff\ufffd]")


class _Layer(NamedTuple):
    """A page's own text."""

    text: str
    characters: int
    guessed: float
    is_doubtful: bool  # Recognition may find more, or better.


def read(stream: IO[bytes], origin: Origin) -> Results:
    data = stream.read()
    with _opened(data) as pdf:
        about = pdf.get_metadata_dict()
        layers = list(map(_layer, pdf))
    pages = [layer.text for layer in layers]
    is_bare = not any(map(str.isalnum, "".join(pages)))
    wanted = [number for number, layer in enumerate(layers, 1) if layer.is_doubtful or is_bare]
    found = recognised("pdf", data, wanted, origin) if wanted else {}
    replaced = []
    for number, text in () if isinstance(found, Scan) else sorted(found.items()):
        if text and len(text) > len(pages[number - 1]) / 2:
            pages[number - 1] = text
            replaced.append(number)
    if replaced or not is_bare:
        yield _records(pages, about, replaced, origin)
    elif not isinstance(found, Scan):
        raise UnreadableError("no text layer", tr("The PDF has no text layer, and text recognition found no text."))
    if isinstance(found, Scan):
        yield found
        return
    kept = [layer for number, layer in enumerate(layers, 1) if number not in replaced]
    garbled = sum(layer.guessed * layer.characters for layer in kept) / max(
        sum(layer.characters for layer in layers), 1
    )
    if garbled > _WORTH_TELLING:
        message = tr(
            "About {share:.0%} of its text may be garbled: its fonts do not name their characters.", share=garbled
        )
        yield Problem(origin.path, "no text layer", message)


def picture_of(stream: IO[bytes], page: int, most_pixels: int) -> Any:
    with _opened(stream.read()) as pdf:
        width, height = pdf.get_page_size(page - 1)
        return pdf[page - 1].render(min((most_pixels / (width * height)) ** 0.5, _FINEST)).to_pil().convert("RGB")


def _opened(data: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
            raise UnreadableError.encrypted() from None
        raise


def _layer(page: pypdfium2.PdfPage) -> _Layer:
    layer = page.get_textpage()
    count = layer.count_chars()
    unmapped = [FPDFText_HasUnicodeMapError(layer, at) for at in range(0, count, 1 + count // _SAMPLED)]
    text, lost = _NO_CHARACTER.subn("", _WRAPPING.sub("", unix_lines(layer.get_text_range())))
    guessed = max(
        sum(unmapped) / max(len(unmapped), 1), lost / max(lost + sum(map(str.isalnum, text)), 1) if lost else 0
    )
    is_scanned = any(count <= most and _covered(page) > share for most, share in _SCANNED)
    is_drawn = not count and pypdfium2.raw.FPDFPage_CountObjects(page) >= _OUTLINES
    page.close()
    return _Layer("" if guessed > _HOPELESS else text, count, guessed, is_scanned or is_drawn or guessed > _DOUBTFUL)


def _covered(page: pypdfium2.PdfPage) -> float:
    """The share of it that is pictures."""
    area = 0.0
    for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]):
        box, form = image.get_bounds(), image.container
        while form is not None:  # Inside a form, a picture's place is in the form's own units.
            box, form = form.get_matrix().on_rect(*box), form.container
        area += (box[2] - box[0]) * (box[3] - box[1])
    return area / max(page.get_width() * page.get_height(), 1)


def _records(pages: list[str], about: dict[str, str], replaced: list[int], origin: Origin) -> list[Record]:
    if articles := news.articles("\n\n".join(pages), origin):
        return articles
    created = re.search(r"\d{14}|\d{8}", about.get("CreationDate", ""))
    date = parse_date(created[0]) if created else None
    text, some = PAGE_BREAK.join(pages), replaced if len(replaced) < len(pages) else None
    record = origin.whole(text, real_title(about.get("Title")), date, author=about.get("Author"), recognised_pages=some)
    # Blank pages at the start still count.
    record.document.text = "\f" * text[: len(text) - len(text.lstrip())].count("\f") + record.document.text
    return [record]
