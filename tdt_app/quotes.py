"""Where a message quotes earlier ones, and where its attachments begin. It is all read from the text itself."""

import re

_ATTACHMENT = re.compile(r"^—— (.{1,300}) ——$", re.MULTILINE)
_FORWARD = re.compile(r"\s*(\[[^\]]*\]\s*)?(fwd?|wg|tr|转发|轉寄|轉發)\s*[:：]", re.IGNORECASE)
_ATTRIBUTION = r"(?:^On .{5,200}\n(?=.{0,80}wrote:))?^.{0,200}(?:wrote|writes|said|schrieb|écrit|写道|寫道) ?[:：] *\n+"
_MARKED = re.compile(r"^ {0,2}>.*(?:\n+ {0,2}>.*)*", re.MULTILINE)
_ATTRIBUTION_BEFORE = re.compile(_ATTRIBUTION + r"\Z", re.MULTILINE)
# Outlook and Chinese mail programs mark no lines: all that follows the earlier message's header is quoted.
_HEADER = re.compile(
    r"^(?:(?:[ \t]*[-_]{3,}.{0,40}\n+)?[ \t]*\*?(?:From|发件人|發件人|寄件者) ?[:：].*\n+(?:.*\n+){0,2}?"
    r"[ \t]*\*?(?:Sent|Date|发送时间|發送時間|寄件日期|发送日期|日期|时间) ?[:：].*\n+(?:.*\n+){0,8}?"
    r"[ \t]*\*?(?:Subject|主题|主題|主旨) ?[:：]"
    r"|[ \t]*-{3,} ?(?:Original Message|原始邮件|原始郵件|回复的原邮件) ?-{3,})",
    re.MULTILINE,
)
_HEADER_CUES = ("From:", "Original Message", "件人", "件者", "邮件", "郵件")
_ATTRIBUTION_LENGTH = 420


def attachment_heading(name: str) -> str:
    """The line that stands above an attachment's text."""
    return f"—— {' '.join(name.split())[:300] or '?'} ——"


def attachment_starts(text: str) -> dict[str, int]:
    return {found[1]: found.start() for found in reversed(list(_ATTACHMENT.finditer(text)))}


def quoted_spans(title: str, text: str) -> list[tuple[int, int]]:
    """(start, stop) of each quotation, with the line that introduces it. What is forwarded is not a quotation."""
    has_header = any(cue in text for cue in _HEADER_CUES)
    if not (has_header or ">" in text) or _FORWARD.match(title):
        return []
    attachment = _ATTACHMENT.search(text)
    end = attachment.start() if attachment else len(text)
    header = _HEADER.search(text, 0, end) if has_header else None
    if header and (not text[: header.start()].strip() or re.search(r"(?i)forward|转发|轉寄", header[0].split("\n")[0])):
        header = None  # A message that was saved as text begins with its own header.
    spans, after = [], 0
    for marked in _MARKED.finditer(text, 0, header.start() if header else end):
        attribution = _ATTRIBUTION_BEFORE.search(text, max(after, marked.start() - _ATTRIBUTION_LENGTH), marked.start())
        spans.append(((attribution or marked).start(), after := marked.end()))
    return [*spans, (header.start(), len(text[:end].rstrip()))] if header else spans
