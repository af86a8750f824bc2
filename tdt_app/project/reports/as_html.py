"""One HTML file that loads nothing and runs nothing. Its styles are inline, which is all that mail programs keep."""

from base64 import b64encode
from html import escape

from tdt_app.language import current_language
from tdt_app.project.reports.layout import Block
from tdt_app.project.reports.style import ACCENT, CHART_INCHES, INK, MUTED, WASH

_ELEMENTS = {
    "title": ("h1", "margin:0;font-size:26px"),
    "period": ("p", f"margin:2px 0 12px;color:{MUTED}"),
    "section": ("h2", f"margin:28px 0 2px;font-size:18px;color:{ACCENT};border-bottom:1px solid #dce0e7"),
    "facts": ("p", f"margin:2px 0;font-size:12px;color:{MUTED}"),
    "headline": ("h3", "margin:14px 0 2px;font-size:15px"),
    "text": ("p", "margin:2px 0"),
    "note": ("p", f"margin:6px 0;padding:6px 10px;background-color:{WASH}"),
    "citation": ("p", f"margin:2px 0;font-size:12px;color:{MUTED}"),
}
_BODY = f"""max-width:46rem;margin:2rem auto;padding:0 1.2rem;color:{INK};background:white;font-size:14px;
line-height:1.5;font-family:system-ui,'PingFang SC','Microsoft YaHei',sans-serif;overflow-wrap:break-word;
line-break:strict""".replace("\n", "")


def render(title: str, blocks: list[Block]) -> bytes:
    lines = [
        "<!doctype html>",
        f'<html lang="{current_language().replace("_", "-")}"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; """
        """style-src 'unsafe-inline'">""",
        f'<title>{escape(title)}</title></head><body style="{_BODY}">',
        fragment(blocks),
        "</body></html>\n",
    ]
    return "\n".join(lines).encode()


def fragment(blocks: list[Block]) -> str:
    return "\n".join(map(_element, blocks))


def _element(block: Block) -> str:
    if block.picture:
        source, width = f"data:image/png;base64,{b64encode(block.picture).decode()}", round(88 * CHART_INCHES[0])
        return f'<p><img alt="{escape(block.text)}" width="{width}" style="max-width:100%" src="{source}"></p>'
    text, (tag, style) = escape(block.text).replace("\n", "\n<br>"), _ELEMENTS[block.role]
    if block.link:
        text = f'<a href="{escape(block.link)}" rel="noreferrer" style="color:{ACCENT};text-decoration:none">{text}</a>'
    return f'<{tag} style="{style}{";break-after:avoid" * block.keeps}">{text}</{tag}>'
