"""An Outlook .msg file."""

from typing import IO

from oxmsg import Message

from tdt_app.sources.decoding import unix_lines
from tdt_app.sources.readers.common.attachments import with_attachments
from tdt_app.sources.readers.common.markup import html_text
from tdt_app.sources.records import Origin, Results


def read(stream: IO[bytes], origin: Origin) -> Results:
    message = Message.load(stream.read())
    attached = [
        (part.file_name or "", part.file_bytes or b"") for part in message.attachments if part.attached_by_value
    ]
    body = unix_lines(message.body or html_text(message.html_body or ""))
    text, problems = with_attachments(body, attached, origin)
    yield from problems
    names = "; ".join(name for name, _ in attached)
    yield [origin.whole(text, message.subject, message.sent_date, author=message.sender, attachments=names)]
