"""Where a message quotes earlier ones, and where its attachments begin. It is all read from the text itself."""

import re

_ATTACHMENT = re.compile(r"^—— (.{1,300}) ——$", re.MULTILINE)
_FORWARD = re.compile(r"\s*(\[[^\]]*\]\s*)?(fwd?|wg|tr|转发|轉寄|轉發)\s*[:：]", re.IGNORECASE)
_MARKED = re.compile(r"\n {0,2}>.*(?:\n++ {0,2}>.*)*")
_SAYS = ("wrote", "writes", "said", "schrieb", "écrit", "写道", "寫道", ">")  # or it ends with the address
# Outlook and Chinese mail programs mark no lines: all that follows the earlier message's header is quoted.
_HEADER = re.compile(
    r"^(?:(?:[ \t]*+[-_]{3,}+.{0,40}\n++)?[ \t]*+\*?(?:From|发件人|發件人|寄件者) ?[:：].*+\n++(?:.*+\n++){0,2}?"
    r"[ \t]*+\*?(?:Sent|Date|发送时间|發送時間|寄件日期|发送日期|日期|时间) ?[:：].*+\n++(?:.*+\n++){0,8}?"
    r"[ \t]*+\*?(?:Subject|主题|主題|主旨) ?[:：]"
    r"|(?:From:.*+\n)?[ \t]*+To:.*+\n[ \t]*+cc:.*+\n++[ \t]*+Subject:"  # Lotus Notes
    r"|[ \t]*+-{3,}+ ?(?:Original Message|原始邮件|原始郵件|回复的原邮件) ?-{3,})",
    re.MULTILINE,
)
_HEADER_CUES = ("From:", "cc:", "Original Message", "件人", "件者", "邮件", "郵件")
_ATTRIBUTION_LENGTH = 300


def attachment_heading(name: str) -> str:
    """The line that stands above an attachment's text."""
    return f"—— {' '.join(name.split())[:300] or '?'} ——"


def attachment_starts(text: str) -> dict[str, int]:
    return {found[1]: found.start() for found in reversed(list(_ATTACHMENT.finditer(text)))} if "——" in text else {}


def body_length(text: str) -> int:
    return min(attachment_starts(text).values(), default=len(text))


def quoted_spans(title: str, text: str) -> list[tuple[int, int]]:
    """(start, stop) of each quotation, with the line that introduces it. What is forwarded is not a quotation."""
    has_header = any(map(text.__contains__, _HEADER_CUES))
    if not (has_header or ">" in text) or _FORWARD.match(title):
        return []
    end = body_length(text)
    header = _HEADER.search(text, 0, end) if has_header else None
    if header and (not text[: header.start()].strip() or re.search(r"(?i)forward|转发|轉寄", header[0].split("\n")[0])):
        header = None  # A message that was saved as text begins with its own header.
    spans, stop = [], 0
    for marked in _MARKED.finditer(f"\n{text}", 0, (header.start() if header else end) + 1):
        spans.append((_with_attribution(text, stop, marked.start()), stop := marked.end() - 1))
    return [*spans, (header.start(), len(text[:end].rstrip()))] if header else spans


def own_words(title: str, text: str) -> str:
    """The text without its quotations."""
    return outside(text, quoted_spans(title, text))


def outside(text: str, spans: list[tuple[int, int]]) -> str:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    return "\n".join([text[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]).strip()


def _with_attribution(text: str, earliest: int, start: int) -> int:
    """Where "On Monday, Ines wrote:" begins, if that stands before `start`. It may be wrapped once."""
    earliest = max(earliest, start - _ATTRIBUTION_LENGTH)
    before = text[earliest:start].rstrip()
    if not (before.endswith((":", "：")) and before[:-1].rstrip().endswith(_SAYS)):
        return start
    line = before.rfind("\n") + 1
    above = before.rfind("\n", 0, max(line - 1, 0)) + 1
    begin = above if before.startswith("On ", above) and not before.startswith("On ", line) else line
    return earliest + begin if begin or not earliest or text[earliest - 1] == "\n" else start
