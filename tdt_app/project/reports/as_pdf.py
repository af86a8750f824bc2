"""An A4 PDF with its fonts embedded. It needs no display."""

import io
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

from tdt_app.project.reports.layout import ACCENT, CHART_INCHES, INK, MUTED, WASH, Block

# Those with TrueType outlines, the only kind that ReportLab embeds.
_CHINESE_FAMILIES = (
    "Microsoft YaHei",
    "SimSun",
    "Arial Unicode MS",
    "Songti SC",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
)
_HEADING = {"fontName": "bold", "keepWithNext": True}
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"fontSize": 21, **_HEADING},
    "period": {"fontSize": 10.5, "textColor": MUTED, "spaceAfter": 10},
    "section": {"fontSize": 14.5, "spaceBefore": 22, **_HEADING},
    "group": {"fontSize": 9, "textColor": ACCENT, "spaceBefore": 12, **_HEADING},
    "headline": {"fontSize": 10, "spaceBefore": 8, "spaceAfter": 2, **_HEADING},
    "text": {"fontSize": 9, "spaceAfter": 2},
    "note": {"fontSize": 9, "backColor": WASH, "borderPadding": 4, "leftIndent": 4, "spaceBefore": 7, "spaceAfter": 7},
    "citation": {"fontSize": 7.5, "textColor": MUTED},
}


def render(title: str, blocks: list[Block]) -> bytes:
    file = io.BytesIO()
    document = SimpleDocTemplate(
        file,
        pagesize=A4,
        title=title,
        author="",
        subject="",
        creator="TDT",
        leftMargin=60,
        rightMargin=60,
        topMargin=56,
    )
    document.build(list(map(_flowable, blocks)), onFirstPage=_number_page, onLaterPages=_number_page)
    return file.getvalue()


def _flowable(block: Block) -> Any:
    if block.picture:
        return Image(io.BytesIO(block.picture), *(72 * inches for inches in CHART_INCHES))
    options: dict[str, Any] = {"fontName": "regular", "textColor": INK} | _STYLES[block.role]
    covered, markup, has_chinese = _western_fonts()[options["fontName"]].face.charToGlyph, "", False
    for western, letters in groupby(block.text, lambda letter: ord(letter) in covered or letter in "\n\t"):
        text = escape("".join(letters), quote=False).replace("\n", "<br/>")
        markup += text if western else f'<font name="{_chinese_font()}">{text}</font>'
        has_chinese |= not western
    if block.link:
        markup = f'<a href="{escape(block.link)}" color="{ACCENT}">{markup}</a>'
    wrap = "CJK" if has_chinese else None
    return Paragraph(markup, ParagraphStyle(block.role, leading=options["fontSize"] * 1.45, wordWrap=wrap, **options))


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
