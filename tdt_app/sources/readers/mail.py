"""One e-mail message, or a web page saved as one."""

import email
import io
import re
from dataclasses import replace
from email.message import Message
from typing import IO

from tdt_app.sources import formats
from tdt_app.sources.dates import parse_date
from tdt_app.sources.readers.common.attachments import with_attachments
from tdt_app.sources.readers.common.mime import Contents, header, headers, payload
from tdt_app.sources.records import Origin, Problem, Results, UnreadableError, content_key
from tdt_app.threads import is_reply, name_of, thread_key

_MESSAGE_ID = re.compile(r"<[^<>\s]+>")
_REFERENCES_KEPT = 20  # the first message's, and the latest


def read(stream: IO[bytes], origin: Origin) -> Results:
    message = email.message_from_bytes(stream.read().removeprefix(b"\xef\xbb\xbf").lstrip())
    if origin.path.lower().endswith((".mht", ".mhtml")):
        for part in message.walk():
            if part.get_content_type() == "text/html":
                yield from _saved_page(part, origin)
                return
    subject, message_id = header(message, "subject"), header(message, "message-id")
    cited = f"{header(message, 'references')} {header(message, 'in-reply-to')}"
    references = list(dict.fromkeys(_MESSAGE_ID.findall(cited)))
    del references[1 : 1 - _REFERENCES_KEPT]
    contents = Contents(origin, is_reply=bool(references) or is_reply(subject))
    text, problems = with_attachments(contents.body(message), contents.attached, origin)
    yield from contents.problems + problems
    people = {name: ", ".join(filter(None, headers(message, name))) for name in ("from", "to", "cc", "bcc")}
    names = "; ".join(name for name, _ in contents.attached)
    record = origin.whole(
        text or ("" if subject else names),
        subject,
        parse_date(header(message, "date")),
        None,
        author=header(message, "from"),
        outlet=name_of(header(message, "from")),
        **people,
        message_id=message_id,
        references=" ".join(references),
        thread=thread_key(subject, next(iter(references), message_id or text)),
        attachments=names,
    )
    yield [record]


def read_from_mailbox(_kind: str, stream: IO[bytes], origin: Origin) -> Results:
    """A message's id does not depend on its place, which changes when a mailbox is compacted."""
    problems: list[Problem] = []
    title = ""
    try:
        for result in read(stream, origin):
            if isinstance(result, Problem):
                problems.append(result)
                continue
            document = result[0].document
            meta, title = document.meta or {}, document.title or ""
            key = content_key(meta.get("message_id") or document.text, meta.get("author"), title, document.date)
            document.id = f"{origin.scope}#{key}"
            yield result
    except UnreadableError as error:
        problems.append(Problem.of(origin.path, error))
    for problem in problems:  # The subject tells the analyst which message it is.
        inside = "/".join(filter(None, (title[:80], problem.path.removeprefix(origin.path)[1:])))
        yield replace(problem, path=f"{origin.path}!{inside}") if inside else problem


def _saved_page(part: Message, origin: Origin) -> Results:
    address = header(part, "content-location")
    for result in formats.reader("html").read(io.BytesIO(payload(part)), origin):
        if isinstance(result, list) and address.startswith("http"):
            for record in result:
                record.document.url = record.document.url or address
        yield result
