"""What stands above a message's text: its people and its attachments."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtGui import QColor, QFontMetrics, QTextCharFormat, QTextCursor, QTextOption

from tdt_app.language import tr
from tdt_app.quotes import attachment_starts
from tdt_app.ui.kit import theme

_LONGEST = 400  # characters of one line; a circular has hundreds of addresses
_GAP, _BETWEEN = 10, 3  # pixels
_MOST_ATTACHMENTS = 30


def is_mail(meta: Mapping[str, Any]) -> bool:
    return "message_id" in meta or ("thread" in meta and not meta.keys().isdisjoint(("from", "to", "attachments")))


def write(cursor: QTextCursor, meta: Mapping[str, Any], text: str) -> None:
    """Under the cursor's line. An attachment's name is an anchor whose address is its position in the text."""
    colours = theme.current()
    lines: list[tuple[str, list[tuple[str, int | None]]]] = [(caption, [(who, None)]) for caption, who in _people(meta)]
    if attached := _attachments(meta, text):
        lines.append((tr("Attached"), attached))
    muted, block = cursor.charFormat(), cursor.blockFormat()
    plain = QTextCharFormat(muted)
    plain.setForeground(QColor(colours.text))
    indent = max((QFontMetrics(muted.font()).horizontalAdvance(caption) for caption, _ in lines), default=0) + _GAP
    below = block.bottomMargin()
    for caption, names in lines:
        block.setBottomMargin(_BETWEEN)
        cursor.setBlockFormat(block)
        block.setBottomMargin(below)
        block.setLeftMargin(indent)
        block.setTextIndent(-indent)
        block.setTabPositions([QTextOption.Tab(indent, QTextOption.TabType.LeftTab)])
        cursor.insertBlock(block)
        cursor.insertText(f"{caption}\t", muted)
        for number, (name, position) in enumerate(names):
            link = QTextCharFormat(plain)
            if position is not None:
                link.setAnchor(True)
                link.setAnchorHref(str(position))
                link.setForeground(QColor(colours.accent))
            cursor.insertText("  ·  " * bool(number), muted)
            cursor.insertText(name, link)


def _people(meta: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each line's caption, and who is on it."""
    captions = {"from": tr("From"), "to": tr("To"), "cc": tr("Cc"), "bcc": tr("Bcc")}
    named = {"from": meta.get("author"), **meta}  # Release 1.0 knew the sender only as the author.
    lines = [(caption, " ".join(str(named[field]).split())) for field, caption in captions.items() if named.get(field)]
    return [(caption, who[:_LONGEST] + "…" * (len(who) > _LONGEST)) for caption, who in lines]


def _attachments(meta: Mapping[str, Any], text: str) -> list[tuple[str, int | None]]:
    """Each one's name, and where its text begins if it has any."""
    names = [name for name in str(meta.get("attachments") or "").split("; ") if name][:_MOST_ATTACHMENTS]
    starts = attachment_starts(text) if names else {}
    return [
        (name[:_LONGEST], min((at for path, at in starts.items() if f"{path}!".startswith(f"{name}!")), default=None))
        for name in names
    ]
