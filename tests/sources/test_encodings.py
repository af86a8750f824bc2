"""Text is read right with no setting, or refused. It never comes out garbled."""

import struct
import zipfile
import zlib

import pytest
from source_support import CHINESE, ENGLISH, TRADITIONAL, lines, page, read, rss, write, zipped

from tdt_app.errors import InputError
from tdt_app.sources import Columns
from tdt_app.sources.readers import delimited

WESTERN = "Café prices “rose” in Zürich ———— it’s £5"
RUSSIAN = "Цены на нефть выросли в понедельник."
PLAIN_ROWS = "id,text\n" + "".join(f"{number},{ENGLISH}\n" for number in range(3000))


def texts(records):
    return [record.document.text for record in records]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CHINESE, "gbk"),
        (TRADITIONAL, "big5"),
        (CHINESE, "utf-16"),
        (CHINESE, "utf-8-sig"),
        (WESTERN, "cp1252"),
        ("港口通航", "gbk"),
        ("Ceny ropy wzrosły w poniedziałek po południu.", "cp1250"),
        ("Petrol fiyatları pazartesi günü yükseldi ve İzmir limanı açıldı.", "cp1254"),
        (RUSSIAN, "cp1251"),
        ("原油価格は月曜日に上昇しました。", "cp932"),
        ("국제 유가가 월요일에 크게 올랐습니다.", "cp949"),
        ("Garbled long ago: itâ€™s \ufffd\ufffd\ufffd\ufffd", "utf-8"),
    ],
)
def test_encodings_need_no_setting(tmp_path, text, encoding):
    for name, content in {"a.txt": text, "b.csv": f"id,text\n1,{text}", "c.jsonl": f'{{"text": "{text}"}}\n'}.items():
        write(tmp_path / name, content.encode(encoding))
    records, problems = read(tmp_path)
    assert (texts(records), problems) == ([text] * 3, [])


@pytest.mark.parametrize(("text", "encoding"), [(WESTERN, "cp1252"), (CHINESE, "utf-8"), (CHINESE, "gbk")])
def test_a_table_may_have_its_first_accent_far_down(tmp_path, text, encoding):
    records, problems = read(write(tmp_path / "a.csv", f"{PLAIN_ROWS}x,{text}".encode(encoding)))
    assert (texts(records)[-1], problems) == (text, [])


@pytest.mark.parametrize("first", ["The end\x7f", "<meta charset=gb2312>"])
def test_a_start_in_ascii_does_not_settle_the_encoding(tmp_path, monkeypatch, first):
    monkeypatch.setattr(delimited, "_ENCODING_SAMPLE", 250_000)
    written = [first, *[ENGLISH] * 3000, WESTERN]
    write(tmp_path / "a.csv", "\n".join(["text", *written]))
    write(tmp_path / "b.jsonl", lines(*({"text": text} for text in written)))
    assert texts(read(tmp_path)[0]) == written * 2


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "big5"])
def test_a_character_cut_in_half_costs_only_itself(tmp_path, encoding):
    cut = "港口通航".encode(encoding)[:-1] + b" " + TRADITIONAL.encode(encoding)
    write(tmp_path / "a.txt", cut)
    write(tmp_path / "b.eml", f"Content-Type: text/plain; charset={encoding}\n\n".encode() + cut)
    feed = rss({"description": "@"}).replace('"1.0"', f'"1.0" encoding="{encoding}"')
    write(tmp_path / "c.rss", feed.encode().replace(b"@", cut))
    records, problems = read(tmp_path)
    assert (texts(records), problems) == ([f"港口通\ufffd {TRADITIONAL}"] * 3, [])


@pytest.mark.parametrize("text", [WESTERN, CHINESE])
@pytest.mark.parametrize("place", [0, 500, 1000])
def test_a_stray_byte_costs_only_itself(tmp_path, text, place):
    for name, head, row in (("a.csv", b"text\n", "{} {}\n"), ("b.jsonl", b"", '{{"text": "{} {}"}}\n')):
        rows = [row.format(text, number).encode() for number in range(1000)]
        rows.insert(place, row.format("Caf@", "open").encode().replace(b"@", b"\xe9"))
        records, problems = read(write(tmp_path / name, head + b"".join(rows)))
        found = texts(records)
        assert found.pop(place) in ("Café open", "Caf\ufffd open")
        assert (found, problems) == ([f"{text} {number}" for number in range(1000)], [])


@pytest.mark.parametrize(("label", "encoding"), [("KOI8-R", "koi8-r"), ("x-mac-cyrillic", "mac-cyrillic")])
def test_a_declared_encoding_is_honoured(tmp_path, label, encoding):
    write(tmp_path / "a.html", page(RUSSIAN, f'<meta charset="{label}">').encode(encoding))
    feed = rss({"description": RUSSIAN}).replace('"1.0"', f'"1.0" encoding="{label}"')
    write(tmp_path / "b.rss", feed.encode(encoding))
    assert [RUSSIAN in text for text in texts(read(tmp_path)[0])] == [True, True]


@pytest.mark.parametrize(
    ("label", "encoding"), [("ISO-8859-1", "gbk"), ("utf-8", "gbk"), ("gb2312", "utf-8"), ("zlib", "gbk")]
)
def test_a_declaration_that_the_bytes_disprove_is_set_aside(tmp_path, label, encoding):
    write(tmp_path / "a.eml", f"Content-Type: text/plain; charset={label}\n\n{CHINESE}".encode(encoding))
    write(tmp_path / "b.html", page(CHINESE, f"<meta charset={label}>").encode(encoding))
    assert [CHINESE in text for text in texts(read(tmp_path)[0])] == [True, True]


def test_the_analyst_can_name_the_encoding_and_unicode_files_stay_right(tmp_path):
    files = {"a.txt": RUSSIAN, "b.csv": f"text\n{RUSSIAN}", "c.jsonl": f'{{"text": "{RUSSIAN}"}}\n', "d.md": RUSSIAN}
    for name, content in (files | {"e.json": f'[{{"text": "{RUSSIAN}"}}]'}).items():
        write(tmp_path / name, content.encode("cp866"))
    write(tmp_path / "f.txt", RUSSIAN)
    assert texts(read(tmp_path, columns=Columns(encoding="CP 866"))[0]) == [RUSSIAN] * 6
    with pytest.raises(InputError, match="klingon"):
        Columns(encoding="klingon")


def test_what_would_be_garbled_is_refused(tmp_path):
    records, (problem,) = read(write(tmp_path / "a.txt", f"{ENGLISH} It’s ".encode() + "é à ü é à ü".encode("cp1252")))
    assert (records, problem.cause) == ([], "encoding")


def test_another_encoding_beyond_the_sample_is_read_or_named(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "_ENCODING_SAMPLE", 250_000)
    records, (problem,) = read(write(tmp_path / "a.csv", f"{PLAIN_ROWS}x,{CHINESE}".encode("gbk")))
    assert (set(texts(records)), len(records) > 2900, problem.cause) == ({ENGLISH}, True, "encoding")
    log = lines(*[{"text": ENGLISH}] * 3000) + f'{{"text": "{CHINESE}"}}'.encode("gbk")
    assert texts(read(write(tmp_path / "b.jsonl", log))[0])[-1] == CHINESE
    assert texts(read(write(tmp_path / "c.csv", f"{PLAIN_ROWS}x,Café".encode("cp1252")))[0])[-1] == "Café"


@pytest.mark.parametrize(("checked", "expected"), [(b"??.txt", "港口.txt"), (b"renamed", "??.txt")])
def test_a_zip_may_give_its_names_in_the_unicode_path_field(tmp_path, checked, expected):
    member = zipfile.ZipInfo("??.txt")
    field = struct.pack("<BI", 1, zlib.crc32(checked)) + "港口.txt".encode()
    member.extra = struct.pack("<HH", 0x7075, len(field)) + field
    (record,), _ = read(write(tmp_path / "a.zip", zipped({member: CHINESE})))
    assert record.document.id.endswith(f"!{expected}")
