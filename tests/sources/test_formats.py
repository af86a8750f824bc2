"""Documents, mail and archives."""

import gzip
import io
import lzma
import tarfile
from datetime import UTC, datetime
from email.message import EmailMessage
from pathlib import Path

import docx
import pytest
import xlsxwriter
from source_support import (
    CHINESE,
    ENGLISH,
    book,
    lines,
    message,
    open_document,
    page,
    pdf,
    read,
    rss,
    slides,
    write,
    zipped,
)

from tdt_app.sources import read_share, shares


def mail(text, **options):
    made = EmailMessage()
    made["Subject"], made["From"], made["Date"] = "港口消息", "ines@example.org", "Mon, 02 Mar 2026 09:30:00 +0000"
    made.set_content(text, **options)
    return made


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    """A file of each kind, read in one go: the documents and the problems by file name."""
    folder = tmp_path_factory.mktemp("shelf")
    word = docx.Document()
    word.core_properties.title, word.core_properties.author = "Harbour news", "Ines Okoro"
    word.add_paragraph(CHINESE)
    word.save(folder / "a.docx")
    with xlsxwriter.Workbook(folder / "a.xlsx") as workbook:
        workbook.add_worksheet("Cover").write("A1", "Exported on Monday")
        for text in (ENGLISH, CHINESE):
            sheet = workbook.add_worksheet()
            sheet.write("B1", "March digest")
            sheet.write_row("B3", ["ID", "正文", "Date"])
            sheet.write_row("B4", [1, text])
            sheet.write_datetime("D4", datetime(2026, 3, 2), workbook.add_format({"num_format": "dd/mm/yy"}))
    attached = mail("See the report.")
    attached.add_attachment(pdf(ENGLISH), "application", "pdf", filename="report.pdf")
    attached.add_attachment(pdf(ENGLISH, encrypted=True), "application", "pdf", filename="locked.pdf")
    attached.add_attachment(b"\x89PNG\0\0\0", "image", "png", filename="logo.png")
    both = mail(ENGLISH)
    both.add_alternative(f"<p>{ENGLISH}</p>", subtype="html")
    cell = '<table:table-row><table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell></table:table-row>'  # noqa: E501
    head = '<meta name="author" content="Ines Okoro"><meta property="article:published_time" content="2026-03-02">'
    files = {
        "a.md": f"---\ntitle: Harbour news\nauthor: Ines Okoro\ndate: 2026-03-02\n---\n*[{CHINESE}](https://example.org)*",
        "a.html": page(ENGLISH, head + '<link rel="canonical" href="https://example.org/harbour">'),
        "gbk.htm": page(CHINESE * 2).encode("gbk"),
        "a.pdf": pdf(ENGLISH),
        "misnamed.txt": pdf(ENGLISH),
        "a.odt": open_document("text", f"<text:p>{CHINESE}</text:p>"),
        "a.ods": open_document(
            "spreadsheet", f'<table:table table:name="a">{cell.format("text")}{cell.format(CHINESE)}</table:table>'
        ),
        "a.pptx": slides(CHINESE),
        "a.epub": book(CHINESE),
        "a.rtf": r"{\rtf1\ansi\ansicpg936 " + "".join(f"\\'{byte:02x}" for byte in CHINESE.encode("gbk")) + "}",
        "a.eml": bytes(mail(CHINESE, charset="gb2312")),
        "html.eml": bytes(mail(f"<style>p {{}}</style><p>{CHINESE}</p>", subtype="html")),
        "bare.eml": f"Subject: {CHINESE}\nContent-Type: text/plain; charset=nonsense\n\n{CHINESE}".encode("gbk"),
        "both.eml": bytes(both),
        "attached.eml": bytes(attached),
        "a.mbox": message(1, "Hello\n\nFrom here on, tugs.\n>From the quay.") + message(2),
        "post/cur/1772443800.M1.host": bytes(mail(ENGLISH)),
        "post/new/1772443801.M2.host": bytes(mail(CHINESE)),
        "post/tmp/1772443802.M3.host": bytes(mail("Still arriving")),
        "feed.xml": rss({"title": "港口", "description": f"<p>{CHINESE}</p>", "pubDate": "2026年3月2日"}),
        "feed.atom": '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>A &lt; B</title>'
        f'<link href="file:///notes.txt"/><summary>{ENGLISH}</summary></entry></feed>',
        "feed.json": lines(
            {"version": "https://jsonfeed.org/version/1.1", "items": [{"id": 1, "content_html": ENGLISH}]}
        ),
        "mixed.zip": zipped({"a.pdf": pdf(ENGLISH), "bad.docx": b"PK\x03\x04 cut", "z.txt": CHINESE}),
        "locked.pdf": pdf(ENGLISH, encrypted=True),
        "scan.pdf": pdf(""),
        "cut.pdf": b"%PDF-1.4 and no more",
        "cut.xlsx": b"PK\x03\x04 and no more",
        "photo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        "blank.txt": " \n",
    }
    for name, content in files.items():
        write(folder / name, content)
    records, problems = read(folder)
    documents = {}
    for record in records:
        documents.setdefault(Path(record.document.source).name, []).append(record.document)
    return documents, {Path(problem.path).name: problem.cause for problem in problems}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (ENGLISH, "a.html a.pdf misnamed.txt both.eml feed.atom feed.json mixed.zip!a.pdf 1772443800.M1.host"),
        (CHINESE, "a.md a.docx a.odt a.ods a.pptx a.epub a.rtf a.eml html.eml bare.eml feed.xml 1772443801.M2.host"),
        (CHINESE * 2, "gbk.htm"),
    ],
    ids=["english", "chinese", "gbk page"],
)
def test_each_format_gives_its_text_and_nothing_else(shelf, text, names):
    assert {name: [document.text for document in shelf[0].get(name, ())] for name in names.split()} == {
        name: [text] for name in names.split()
    }


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.pdf", "a.docx", "a.epub"])
def test_title_and_author(shelf, name):
    (document,) = shelf[0][name]
    assert (document.title, document.meta["author"]) == ("Harbour news", "Ines Okoro")


def test_dates_and_addresses(shelf):
    documents = {name: found[0] for name, found in shelf[0].items()}
    assert {str(documents[name].date.date()) for name in ("a.md", "a.html", "a.pdf", "a.xlsx", "feed.xml")} == {
        "2026-03-02"
    }
    assert documents["a.html"].url == "https://example.org/harbour"
    assert (documents["feed.atom"].title, documents["feed.atom"].url) == ("A < B", None)
    assert (documents["a.eml"].title, documents["a.eml"].date) == ("港口消息", datetime(2026, 3, 2, 9, 30, tzinfo=UTC))
    assert documents["bare.eml"].title == CHINESE


def test_sheets_have_ids_of_their_own(shelf):
    assert [(d.id.rpartition("#")[2], d.text) for d in shelf[0]["a.xlsx"]] == [("1", ENGLISH), ("Sheet3/1", CHINESE)]


def test_mail(shelf):
    assert [d.text for d in shelf[0]["a.mbox"]] == ["Hello\n\nFrom here on, tugs.\nFrom the quay.", "Body of report 2."]
    assert ENGLISH in shelf[0]["attached.eml"][0].text
    assert "1772443802.M3.host" not in shelf[0]


def test_each_refusal_names_its_cause(shelf):
    assert shelf[1] == {
        "locked.pdf": "encrypted",
        "attached.eml!locked.pdf": "encrypted",
        "attached.eml!logo.png": "damaged",
        "scan.pdf": "scan",
        "cut.pdf": "damaged",
        "cut.xlsx": "damaged",
        "mixed.zip!bad.docx": "damaged",
        "photo.png": "damaged",
        "blank.txt": "empty",
    }


def test_older_office_formats():
    """LibreOffice 7.4 saved the two sample sentences in each of these; the .msg was put together by a script."""
    records, problems = read(Path(__file__).with_name("older-office.tar.xz"))
    found = [(record.document.source[-3:], record.document.text, record.labels) for record in records]
    both = f"{ENGLISH}\n\n{CHINESE}"
    rows = [("xls", ENGLISH, ("ports",)), ("xls", CHINESE, ("港口",))]
    attached = f"{ENGLISH}\n\n—— note.txt ——\n\n{CHINESE}"
    assert found == [("doc", both, None), ("ppt", both, None), ("odp", both, None), *rows, ("msg", attached, None)]
    mail = records[-1].document
    assert (mail.title, mail.date, problems) == ("港口消息", datetime(2026, 3, 2, 9, 30, tzinfo=UTC), [])


def test_shares_of_a_mailbox_are_the_whole(tmp_path):
    path = write(tmp_path / "a.mbox", "".join(map(message, range(5))))
    assert [r for share in shares([path], 300) for batch in read_share(share) for r in batch] == read(path)[0]


def tarred(members):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


MEMBERS = {
    "corpus/oil/1.txt": b"Crude fell",
    "corpus/港口/deep/2.jsonl.gz": gzip.compress(lines({"text": "Tugs"})),
    "corpus/../../3.txt": b"Only a name",
    "corpus/.DS_Store": b"\0\0\0",
    "__MACOSX/corpus/oil/._1.txt": b"\0\0\0",
}


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.zip", zipped),
        ("a.tar", tarred),
        ("a.tgz", lambda members: gzip.compress(tarred(members))),
        ("a.tar.xz", lambda members: lzma.compress(tarred(members))),
        ("a.zip.gz", lambda members: gzip.compress(zipped(members))),
    ],
)
def test_archives(tmp_path, name, pack):
    records, problems = read(write(tmp_path / name, pack(MEMBERS)))
    assert [(r.folder, r.document.text) for r in records] == [
        ("oil", "Crude fell"),
        ("港口", "Tugs"),
        (None, "Only a name"),
    ]
    assert (problems, [path.name for path in tmp_path.iterdir()]) == ([], [name])


def test_a_zip_from_chinese_windows(tmp_path):
    name = "港口航运/青岚港恢复通航.txt".encode("gbk")
    data = zipped({"x" * len(name): CHINESE}).replace(b"x" * len(name), name)
    assert read(write(tmp_path / "a.zip", data))[0][0].folder == "港口航运"


def test_an_encrypted_zip(tmp_path):
    data = bytearray(zipped({"a.txt": ENGLISH}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    assert [problem.cause for problem in read(write(tmp_path / "a.zip", bytes(data)))[1]] == ["encrypted"]


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.tar.gz"])
def test_a_cut_off_archive_gives_what_it_holds(tmp_path, name):
    rows = [lines({"text": f"Item {n} {hash(str(n))}"}) for n in range(20_000)]
    whole = b"".join(rows) if "jsonl" in name else tarred({f"{n}.jsonl": row for n, row in enumerate(rows[:600])})
    data = gzip.compress(whole, 1)
    records, problems = read(write(tmp_path / name, data[: len(data) * 3 // 4]))
    assert len(records) > 300
    assert {problem.cause for problem in problems} == {"damaged"}


def test_plain_files_start_no_process(tmp_path, monkeypatch):
    monkeypatch.delattr("subprocess.Popen")
    write(tmp_path / "a.txt", ENGLISH)
    write(tmp_path / "b.jsonl", lines({"text": CHINESE}))
    records, (problem,) = read(tmp_path, tmp_path / "absent.txt")
    assert (len(records), problem.cause) == (2, "missing")
