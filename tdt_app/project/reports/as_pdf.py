"""An A4 PDF with its fonts embedded. It needs no display."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from html import escape
from itertools import groupby
from typing import Any

from matplotlib import font_manager
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.platypus import Image, Paragraph, SimpleDocTemplate

from tdt_app.project.reports.layout import Block
from tdt_app.project.reports.style import ACCENT, CHART_INCHES, INK, MUTED, WASH

# Those with TrueType outlines, the only kind that ReportLab embeds.
_CHINESE_FAMILIES = (
    "Microsoft YaHei",
    "SimSun",
    "Arial Unicode MS",
    "Songti SC",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
)
_MARGIN = 60
_WIDTH = A4[0] - 2 * _MARGIN - 20  # less the frame's padding and a note's indent
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"fontName": "bold", "fontSize": 21},
    "period": {"fontSize": 10.5, "textColor": MUTED, "spaceAfter": 8},
    "section": {"fontName": "bold", "fontSize": 13.5, "textColor": ACCENT, "spaceBefore": 20},
    "facts": {"fontSize": 7.5, "textColor": MUTED},
    "headline": {"fontName": "bold", "fontSize": 10, "spaceBefore": 9, "spaceAfter": 2},
    "text": {"fontSize": 9, "spaceAfter": 2},
    "note": {"fontSize": 9, "backColor": WASH, "borderPadding": 4, "leftIndent": 4, "spaceBefore": 7, "spaceAfter": 7},
    "citation": {"fontSize": 7.5, "textColor": MUTED},
}
# What a line is not broken inside: a character or a word, with the marks that may not end a line or begin one.
_UNBROKEN = re.compile(r"[（“‘《「『【(]{0,3}(?:[!-~]{1,30}|.)(?:[ ，。、；：！？）”’》」』】…—·%,.;:!?)]{1,6})?")


def render(title: str, blocks: list[Block]) -> bytes:
    file = io.BytesIO()
    document = SimpleDocTemplate(
        file,
        pagesize=A4,
        title=title,
        author="",
        subject="",
        creator="TDT",
        leftMargin=_MARGIN,
        rightMargin=_MARGIN,
        topMargin=56,
    )
    document.build(list(map(_flowable, blocks)), onFirstPage=_number_page, onLaterPages=_number_page)
    return file.getvalue()


def _flowable(block: Block) -> Any:
    if block.picture:
        return Image(io.BytesIO(block.picture), *(72 * inches for inches in CHART_INCHES))
    options: dict[str, Any] = {"fontName": "regular", "textColor": INK} | _STYLES[block.role]
    font, size, text = options["fontName"], options["fontSize"], block.text
    if has_chinese := any(name != font for name, _ in _by_font(text, font)):
        text = "\n".join(line for paragraph in text.split("\n") for line in _lines(paragraph, font, size))
    markup = "".join(f'<font name="{name}">{escape(part, quote=False)}</font>' for name, part in _by_font(text, font))
    if block.link:
        markup = f'<a href="{escape(block.link)}" color="{ACCENT}">{markup}</a>'
    style = ParagraphStyle(block.role, leading=size * 1.45, keepWithNext=block.keeps, **options)
    return (_Thickened if has_chinese and font == "bold" else Paragraph)(markup.replace("\n", "<br/>"), style)


class _Thickened(Paragraph):
    """Few Chinese fonts that ReportLab can embed have a bold face, so the outlines are stroked as well as filled."""

    def draw(self) -> None:
        self.canv.setStrokeColor(self.style.textColor)
        self.canv.setLineWidth(self.style.fontSize / 40)
        self.canv.addLiteral("2 Tr")
        super().draw()


def _by_font(text: str, western: str) -> Iterator[tuple[str, str]]:
    covered = _western_fonts()[western].face.charToGlyph
    for is_western, letters in groupby(text, lambda letter: ord(letter) in covered or letter in "\n\t"):
        yield western if is_western else _chinese_font(), "".join(letters)


def _lines(text: str, western: str, size: float) -> Iterator[str]:
    """ReportLab breaks Chinese anywhere, even before a comma or inside an English word, so it is given whole lines."""
    line, used = "", 0.0
    for piece in _UNBROKEN.findall(text):
        width = sum(pdfmetrics.stringWidth(part, name, size) for name, part in _by_font(piece, western))
        if line and used + width > _WIDTH:
            yield line
            line, used = "", 0.0
        line, used = line + piece, used + width
    yield line


def _number_page(canvas: Any, document: Any) -> None:
    canvas.setFont("regular", 8)
    canvas.setFillColor(MUTED)
    canvas.drawCentredString(A4[0] / 2, 36, str(document.page))


@cache
def _western_fonts() -> dict[str, TTFont]:
    """matplotlib brings DejaVu Sans, which covers most alphabets."""
    fonts = {}
    for weight in ("regular", "bold"):
        wanted = font_manager.FontProperties(family=["DejaVu Sans"], weight=weight)
        fonts[weight] = TTFont(weight, str(font_manager.findfont(wanted)))
        pdfmetrics.registerFont(fonts[weight])
    return fonts


@cache
def _chinese_font() -> str:
    """A font of this machine; failing that, the standard Chinese font that PDF readers supply themselves."""
    installed = {entry.name: entry.fname for entry in font_manager.fontManager.ttflist}
    for family in _CHINESE_FAMILIES:
        with suppress(KeyError, TTFError):
            pdfmetrics.registerFont(TTFont("chinese", installed[family]))
            return "chinese"
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    return "STSong-Light"
