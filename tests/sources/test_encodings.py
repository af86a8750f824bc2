"""Text is read right with no setting, or refused. It never comes out garbled."""

import pytest
from source_support import CHINESE, ENGLISH, TRADITIONAL, lines, read, write

from tdt_app.sources.readers import delimited

WESTERN = "Café prices “rose” in Zürich ———— it’s £5"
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


@pytest.mark.parametrize(("text", "encoding"), [(WESTERN, "cp1252"), (CHINESE, "utf-8")])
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


def test_a_character_cut_in_half_costs_only_itself_where_the_encoding_is_sure(tmp_path):
    def cut(encoding):
        return "港口通航".encode(encoding)[:-1] + b" \n" + CHINESE.encode(encoding)

    mail = b"Content-Type: text/plain; charset=gb2312\n\n" + cut("gbk")
    records, _ = read(write(tmp_path / "a.txt", cut("utf-8")), write(tmp_path / "b.eml", mail))
    assert texts(records) == [f"港口通\ufffd \n{CHINESE}"] * 2


def test_mail_that_names_a_default_character_set_may_be_in_any(tmp_path):
    mail = f"Content-Type: text/plain; charset=ISO-8859-1\n\n{CHINESE}".encode("gbk")
    assert texts(read(write(tmp_path / "a.eml", mail))[0]) == [CHINESE]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("damaged.txt", "港口".encode("gbk")[:-1] + f" {CHINESE}".encode("gbk")),
        ("mixed.txt", CHINESE.encode() + TRADITIONAL.encode("big5")),
        ("mixed.jsonl", lines({"text": "It’s"}) + '{"text": "Café"}'.encode("cp1252")),
        ("russian.txt", "Цены на нефть выросли в понедельник.".encode("cp1251")),
        ("late.csv", f"{PLAIN_ROWS}x,{CHINESE}".encode("gbk")),
        ("wrong.eml", f"Content-Type: text/plain; charset=utf-8\n\n{CHINESE}".encode("gbk")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_would_be_garbled_is_refused(tmp_path, name, content):
    records, (problem,) = read(write(tmp_path / name, content))
    assert (records, "Save a copy as UTF-8" in problem.message) == ([], True)


def test_another_encoding_beyond_the_sample_is_named_and_the_start_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "_ENCODING_SAMPLE", 250_000)
    write(tmp_path / "a.csv", f"{PLAIN_ROWS}x,{CHINESE}".encode("gbk"))
    write(tmp_path / "b.jsonl", lines(*[{"text": ENGLISH}] * 3000) + f'{{"text": "{CHINESE}"}}'.encode("gbk"))
    records, problems = read(tmp_path)
    assert (set(texts(records)), len(records) > 5900) == ({ENGLISH}, True)
    assert ["UTF-8" in problem.message for problem in problems] == [True, True]
