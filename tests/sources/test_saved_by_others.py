"""Files as other programs, and people in a hurry, save them."""

import bz2
import io
from datetime import UTC, datetime
from email.message import EmailMessage

import pypdfium2
import pytest
from source_support import ENGLISH, lines, page, pdf, read, write

from tdt_app.sources import Columns


def said(records):
    return [(record.document.text, record.labels) for record in records]


@pytest.mark.parametrize(
    "saved",
    [
        '{"text": {"0": "Crude", "1": "Wheat"}, "label": {"0": "oil", "1": "grain"}}',
        '{"text": ["Crude", "Wheat"], "label": ["oil", "grain"]}',
        '{"columns": ["text", "label"], "index": [0, 1], "data": [["Crude", "oil"], ["Wheat", "grain"]]}',
        '{"day": 1, "am": [{"text": "Crude", "label": "oil"}], "pm": [{"text": "Wheat", "label": "grain"}]}',
        '[{"text": "Crude", "labels": {"oil": 1, "grain": 0}}, {"text": "Wheat", "labels": [{"name": "grain"}]}]',
    ],
)
def test_json_in_any_layout_gives_every_row(tmp_path, saved):
    records, problems = read(write(tmp_path / "a.json", saved))
    assert (said(records), problems) == ([("Crude", ("oil",)), ("Wheat", ("grain",))], [])


def test_a_missing_label_is_no_topic(tmp_path):
    records, _ = read(write(tmp_path / "a.csv.bz2", bz2.compress(b"text,label\na,NULL\nb,nan\nc,#N/A\nd,-\ne,NA\n")))
    assert [record.labels for record in records] == [None, None, None, None, ("NA",)]


def test_an_unquoted_separator_is_named_and_teaches_nothing(tmp_path):
    records, (problem,) = read(
        write(tmp_path / "a.csv", "text,label\nCrude rose, said Ines,oil\nWheat,grain,\nRye,grain")
    )
    assert said(records) == [("Wheat", ("grain",)), ("Rye", ("grain",))]
    assert "Crude rose | said Ines" in problem.message


def test_ids_that_start_again_far_down_lose_no_row(tmp_path):
    table = "id,text\n" + "".join(f"{number % 1200},note {number}\n" for number in range(2400))
    long_ids = "".join(f'{{"id": {10**22 + number}, "text": "note {number}"}}\n' for number in range(3))
    records, _ = read(write(tmp_path / "a.csv", table), write(tmp_path / "b.jsonl", long_ids))
    assert len({record.document.id for record in records}) == 2403


def test_a_table_with_topics_and_a_status_is_no_export(tmp_path):
    path = write(tmp_path / "a.csv", "id,text,source,topics,status\n1,Crude,Wire,oil,draft\n")
    ((record,), _) = read(path, columns=Columns(label="topics"))
    assert (record.document.id, record.labels) == (f"{path}#1", ("oil",))


@pytest.mark.parametrize(
    ("dates", "order", "first"),
    [
        (["26/03/02", "26/03/15"], "ymd", datetime(2026, 3, 2)),
        (["Mon 02/03/2026", "Tuesday, 03/03/2026"], "dmy", datetime(2026, 3, 2)),
    ],
)
def test_the_order_of_a_date_is_never_guessed(tmp_path, dates, order, first):
    path = write(tmp_path / "a.jsonl", lines(*({"text": "Crude", "date": date} for date in dates)))
    assert [problem.cause for problem in read(path)[1]] == ["ambiguous"]
    assert read(path, columns=Columns(date_order=order))[0][0].document.date == first


def test_a_date_with_its_year_after_the_time(tmp_path):
    path = write(tmp_path / "a.jsonl", lines({"text": "Crude", "created_at": "Wed Oct 10 20:19:24 +0800 2018"}))
    assert read(path)[0][0].document.date == datetime(2018, 10, 10, 12, 19, 24, tzinfo=UTC)


@pytest.mark.parametrize("written", ["2026-03-02 09:00 EST", "2026/3/2 3:00 PM CET", "2026年3月2日 22:00（北京时间）"])
def test_a_named_time_zone_counts(tmp_path, written):
    ((record,), _) = read(write(tmp_path / "a.csv", f"text,date\nCrude rose,{written}\n"))
    assert record.document.date == datetime(2026, 3, 2, 14, tzinfo=UTC)


def partly_scanned():
    document, saved = pypdfium2.PdfDocument(pdf(ENGLISH)), io.BytesIO()
    document.new_page(600, 800)  # blank
    scan, image = document.new_page(600, 800), pypdfium2.PdfImage.new(document)
    image.set_bitmap(pypdfium2.PdfBitmap.new_native(8, 8, pypdfium2.raw.FPDFBitmap_Gray))
    image.set_matrix(pypdfium2.PdfMatrix().scale(600, 800))
    scan.insert_obj(image)
    scan.gen_content()
    document.save(saved)
    return saved.getvalue()


def test_scanned_pages_are_named_and_the_others_read(tmp_path):
    mail = EmailMessage()
    mail.set_content("See the attachment.")
    mail.add_attachment(partly_scanned(), "application", "pdf", filename="a.pdf")
    records, problems = read(write(tmp_path / "a.pdf", partly_scanned()), write(tmp_path / "b.eml", bytes(mail)))
    assert [ENGLISH[:30] in record.document.text for record in records] == [True, True]
    assert [(problem.cause, problem.message.endswith(": 1.")) for problem in problems] == [("scan", True)] * 2


def with_unnamed_characters(named, unnamed):
    """Text in a font that says which characters it draws, and then so many glyphs of one that does not."""
    glyphs = "/Type/Font/Subtype/CIDFontType2/BaseFont/Odd/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)>>"
    font = f"/F2<</Type/Font/Subtype/Type0/BaseFont/Odd/Encoding/Identity-H/DescendantFonts[<<{glyphs}>>]>>"
    drawn = "".join(f"{0x4E00 + number:04x}" for number in range(unnamed))
    return pdf(f"{named}) Tj /F2 9 Tf <{drawn}> Tj (").replace(b"/F1 5 0 R", f"/F1 5 0 R{font}".encode())


def test_text_that_a_pdf_garbles_is_never_passed_off_as_right(tmp_path):
    records, problems = read(
        write(tmp_path / "slightly.pdf", with_unnamed_characters(ENGLISH, 7)),
        write(tmp_path / "a.pdf", with_unnamed_characters(ENGLISH, 20)),
        write(tmp_path / "b.pdf", with_unnamed_characters("1", 40)),
    )
    assert [record.document.text.startswith(ENGLISH) for record in records] == [True, True]
    assert ["may be garbled" in problems[0].message, *(problem.cause for problem in problems[1:])] == [
        True,
        "scan",
        "scan",
    ]


def test_a_page_saved_as_one_file_keeps_its_address(tmp_path):
    saved = EmailMessage()
    saved.set_content(page(ENGLISH), "html", headers=["Content-Location: https://example.org/a"])
    ((record,), _) = read(write(tmp_path / "a.mht", bytes(saved)))
    assert (ENGLISH in record.document.text, record.document.url) == (True, "https://example.org/a")
