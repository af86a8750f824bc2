"""What files and people call text encodings."""

import codecs
import re

# As in browsers, a label stands for the larger encoding that programs really write under it.
_MEANT = {"ascii": "cp1252", "iso8859-1": "cp1252", "iso8859-9": "cp1254", "tis-620": "cp874", "gb2312": "gb18030"}
_MEANT |= {"gbk": "gb18030", "big5": "cp950", "shift_jis": "cp932", "euc_kr": "cp949"}
_UNKNOWN_TO_PYTHON = {"cp20936": "gbk", "cp54936": "gbk", "gb_2312-80": "gbk", "cn-big5": "big5", "cp31j": "cp932"}
_UNKNOWN_TO_PYTHON |= {"unicode": "utf-16", "cp1200": "utf-16-le", "cp20127": "ascii", "cp28591": "latin-1"}
_NOT_FOR_FILES = ("idna", "punycode", "undefined", "unicode-escape", "raw-unicode-escape", "charmap")


def codec_for(label: str | None) -> str | None:
    """Python's name for the encoding with this label; None if there is no such encoding."""
    name = re.sub(r"^(windows|cp)[ _-]?|^(?=\d+$)", "cp", (label or "").strip(" \"'").lower().removeprefix("x-"))
    try:
        codec = codecs.lookup(_UNKNOWN_TO_PYTHON.get(name, name)).name
        b"a".decode(codec, errors="replace")  # "hex" and "zlib" are codecs too, but not of text
    except (LookupError, ValueError):
        return None
    return None if codec in _NOT_FOR_FILES else _MEANT.get(codec, codec)
