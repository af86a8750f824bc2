"""One HTML file that loads nothing and runs nothing."""

from base64 import b64encode
from html import escape

from tdt_app.language import current_language
from tdt_app.project.reports.layout import ACCENT, INK, MUTED, WASH, Block

_TAGS = {"title": "h1", "section": "h2", "group": "h3", "headline": "h4"}
_STYLE = f"""
body {{ max-width: 46rem; margin: 3rem auto; padding: 0 1.2rem; color: {INK}; background: white;
       font: 16px/1.55 system-ui, "PingFang SC", "Microsoft YaHei", sans-serif; overflow-wrap: anywhere }}
h1 {{ margin: 0 }}
h2 {{ margin: 2.4rem 0 .3rem; border-bottom: 2px solid {ACCENT} }}
h3 {{ margin: 1.4rem 0 0; color: {ACCENT}; font-size: .9rem }}
h4 {{ margin: 1rem 0 .2rem; font-size: 1.05rem }}
h2, h3, h4 {{ break-after: avoid }}
p {{ margin: .25rem 0; white-space: pre-line }}
a {{ color: {ACCENT} }}
img {{ width: 100%; margin-top: .6rem }}
.period {{ margin-bottom: 1rem; color: {MUTED} }}
.citation {{ margin: 0; color: {MUTED}; font-size: .82rem }}
.note {{ padding: .4rem .7rem; background: {WASH} }}
"""


def render(title: str, blocks: list[Block]) -> bytes:
    lines = [
        "<!doctype html>",
        f'<html lang="{current_language().replace("_", "-")}"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; """
        """style-src 'unsafe-inline'">""",
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head><body>",
        *map(_element, blocks),
        "</body></html>\n",
    ]
    return "\n".join(lines).encode()


def _element(block: Block) -> str:
    text, tag = escape(block.text), _TAGS.get(block.role, "p")
    if block.picture:
        return f'<img alt="{text}" src="data:image/png;base64,{b64encode(block.picture).decode()}">'
    if block.link:
        text = f'<a href="{escape(block.link)}" rel="noreferrer">{text}</a>'
    return f'<{tag} class="{block.role}">{text}</{tag}>'
