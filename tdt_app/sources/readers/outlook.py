"""An Outlook .msg file ([MS-OXMSG]): a compound file with a stream for each property."""

import io
import struct
from typing import IO, Any

from olefile import OleFileIO

from tdt_app.sources.readers import mail
from tdt_app.sources.readers.common.mapi import ATTACHMENT_DATA, EMBEDDED_OBJECT, Item, Properties, as_mime
from tdt_app.sources.records import Origin, Results, UnreadableError

_TABLE = "__properties_version1.0"  # holds the values of a fixed size
_VALUE = "__substg1.0_"
_EMBEDDED = f"{_VALUE}{ATTACHMENT_DATA:04X}{EMBEDDED_OBJECT:04X}"
_MESSAGE_HEADER, _EMBEDDED_HEADER, _OTHER_HEADER = 32, 24, 8  # bytes before the table's first entry
_FIXED_TYPES = (0x0003, 0x0040)  # integers and times


def read(stream: IO[bytes], origin: Origin) -> Results:
    with OleFileIO(stream) as file:
        if not file.exists(_TABLE):
            raise UnreadableError.unsupported()
        item = _item(file, file.root, [], _MESSAGE_HEADER)
    return mail.read(io.BytesIO(as_mime(item)), origin)


def _item(file: OleFileIO, storage: Any, path: list[str], header: int) -> Item:
    recipients, attachments = [], []
    for child in storage.kids:
        inside = [*path, child.name]
        if child.name.startswith("__recip_"):
            recipients.append(_properties(file, child, inside, _OTHER_HEADER))
        elif child.name.startswith("__attach_"):
            inner = child.kids_dict.get(_EMBEDDED.lower())
            is_message = inner is not None and _TABLE in inner.kids_dict
            embedded = _item(file, inner, [*inside, _EMBEDDED], _EMBEDDED_HEADER) if is_message else None
            attachments.append((_properties(file, child, inside, _OTHER_HEADER), embedded))
    return Item(_properties(file, storage, path, header), recipients, attachments)


def _properties(file: OleFileIO, storage: Any, path: list[str], header: int) -> Properties:
    found: dict[int, tuple[int, bytes]] = {}
    for child in storage.kids:
        if child.name == _TABLE:
            table = file.openstream([*path, _TABLE]).read()[header:]
            entries = struct.iter_unpack("<HH4x8s", table[: len(table) // 16 * 16])
            found |= {key: (kind, value) for kind, key, value in entries if kind in _FIXED_TYPES}
        elif len(tag := child.name.removeprefix(_VALUE)) == 8 and child.name.startswith(_VALUE):
            key, kind = int(tag[:4], 16), int(tag[4:], 16)
            found[key] = kind, b"" if kind == EMBEDDED_OBJECT else file.openstream([*path, child.name]).read()
    return found
