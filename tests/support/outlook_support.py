"""Outlook .msg files, put together by [MS-CFB] and [MS-OXMSG]. Every stream must be under 4,096 bytes."""

import struct

_FREE, _END, _FAT = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD


def storage(properties, header=8, **children):
    """`properties` maps an id to an integer, a text, (type, bytes), or the storage of an embedded message."""
    streams, table = {}, bytes(header)
    for key, value in properties.items():
        if isinstance(value, int):
            table += struct.pack("<HH4xQ", 0x0003, key, value)
        elif isinstance(value, dict):
            streams[f"__substg1.0_{key:04X}000D"] = value
        else:
            kind, data = (0x001F, value.encode("utf-16-le")) if isinstance(value, str) else value
            table += struct.pack("<HH4xQ", kind, key, len(data))
            streams[f"__substg1.0_{key:04X}{kind:04X}"] = data
    for kind, listed in children.items():
        streams |= {f"__{kind}_version1.0_#{number:08X}": each for number, each in enumerate(listed)}
    return streams | {"__properties_version1.0": table}


def msg(properties, **children):
    """`children` are lists of storages under `recip` and `attach`."""
    entries, small, chain = [], bytearray(), []

    def add(name, content):
        entry = {"name": name, "kind": 1, "next": _FREE, "child": _FREE, "start": 0, "size": 0}
        number = len(entries)
        entries.append(entry)
        if isinstance(content, dict):
            inner = [add(*item) for item in content.items()]
            entry["child"] = inner[0]
            for one, following in zip(inner, inner[1:], strict=False):  # noqa: RUF007
                entries[one]["next"] = following
        else:
            sectors = -(-len(content) // 64)
            entry |= {"kind": 2, "start": len(chain) if content else _END, "size": len(content)}
            chain.extend([*range(len(chain) + 1, len(chain) + sectors), _END][:sectors])
            small.extend(content.ljust(64 * sectors, b"\0"))
        return number

    add("Root Entry", storage(properties, 32, **children))
    counts = [-(-size // 512) for size in (len(small), 4 * len(chain), 128 * len(entries))]
    starts = [1, 1 + counts[0], 1 + counts[0] + counts[1]]
    entries[0] |= {"kind": 5, "start": starts[0], "size": len(small)}
    table = [_FAT]
    for start, count in zip(starts, counts, strict=True):
        table += [*range(start + 1, start + count), _END]
    directory = b"".join(
        struct.pack("<64sHBB", each["name"].encode("utf-16-le"), 2 * len(each["name"]) + 2, each["kind"], 1)
        + struct.pack("<3L36xLQ", _FREE, each["next"], each["child"], each["start"], each["size"])
        for each in entries
    )
    head = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H6x", 0x3E, 3, 0xFFFE, 9, 6)
    head += struct.pack("<10L", 0, 1, starts[2], 0, 4096, starts[1], counts[1], _END, 0, 0)
    parts = [(head, b"\xff"), (struct.pack(f"<{len(table)}L", *table), b"\xff"), (bytes(small), b"\0")]
    parts += [(struct.pack(f"<{len(chain)}L", *chain), b"\xff"), (directory, b"\0")]
    return b"".join(part + filler * (-len(part) % 512) for part, filler in parts)
