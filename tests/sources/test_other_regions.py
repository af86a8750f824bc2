from datetime import UTC, datetime

import pytest


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Цены на нефть выросли в понедельник после решения стран сократить добычу.", "cp1251"),
        ("原油価格は月曜日に上昇しました。", "cp932"),
        ("국제 유가가 월요일에 크게 올랐습니다.", "cp949"),
    ],
)
def test_other_alphabets_in_their_windows_encodings(empty, tmp_path, text, encoding):
    (tmp_path / "note.txt").write_text(text, encoding)
    empty.files.add(tmp_path / "note.txt")
    assert empty.library.get(next(empty.decisions()).id).text == text


@pytest.mark.parametrize("written", ["2026-03-02 09:00 EST", "2026/3/2 3:00 PM CET", "2026年3月2日 22:00（北京时间）"])
def test_a_named_time_zone_counts(empty, tmp_path, written):
    (tmp_path / "rows.csv").write_text(f"text,date\nCrude rose,{written}\n", "utf-8")
    empty.files.add(tmp_path / "rows.csv")
    assert empty.library.get(next(empty.decisions()).id).date == datetime(2026, 3, 2, 14, tzinfo=UTC)
