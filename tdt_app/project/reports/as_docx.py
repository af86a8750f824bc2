"""A Word document in named styles, so that it can be edited and restyled."""

import io
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Mm, Pt, RGBColor

from tdt_app.project.reports.layout import Block
from tdt_app.project.reports.style import ACCENT, CHART_INCHES, INK, MUTED

_STYLES = {
    "title": "Title",
    "period": "Subtitle",
    "section": "Heading 1",
    "facts": "Citation",
    "headline": "Heading 2",
    "text": "Normal",
    "note": "Quote",
    "citation": "Citation",
}


def render(title: str, blocks: list[Block]) -> bytes:
    document: Any = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = title[:255], "", ""
    properties.created = properties.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height, page.left_margin, page.right_margin = Mm(210), Mm(297), Mm(23), Mm(23)
    document.styles["Normal"].font.name = "Calibri"
    document.styles["Normal"].paragraph_format.space_after = Pt(4)
    citation = document.styles.add_style("Citation", WD_STYLE_TYPE.PARAGRAPH)
    citation.base_style = document.styles["Normal"]
    citation.font.size, citation.font.color.rgb = Pt(9), RGBColor.from_string(MUTED[1:])
    citation.paragraph_format.space_after = Pt(0)
    # Word keeps Chinese punctuation off the start of a line only in text that it knows to be Chinese.
    document.styles.element.xpath("w:docDefaults//w:lang")[0].set(qn("w:eastAsia"), "zh-CN")
    for style, size, colour in (("Heading 1", 15, ACCENT), ("Heading 2", 11.5, INK)):
        font = document.styles[style].font
        font.size, font.color.rgb = Pt(size), RGBColor.from_string(colour[1:])
    for block in blocks:
        if block.picture:
            document.add_picture(io.BytesIO(block.picture), width=Inches(CHART_INCHES[0]))
            continue
        paragraph = document.add_paragraph(block.text, _STYLES[block.role])
        paragraph.paragraph_format.keep_with_next = block.keeps
        if block.link:
            _make_link(paragraph, block.link)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _make_link(paragraph: Any, address: str) -> None:
    """python-docx reads hyperlinks but has no call that writes one."""
    (run,) = paragraph.runs
    run.font.color.rgb = RGBColor.from_string(ACCENT[1:])
    link = OxmlElement("w:hyperlink")
    link.set(qn("r:id"), paragraph.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True))
    run.element.addprevious(link)
    link.append(run.element)
