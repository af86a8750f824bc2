"""All that a message holds is read, or named. The sample texts are model-written."""

import io
import struct
from email import message_from_bytes, policy
from email.message import EmailMessage

import compressed_rtf
import docx
import pytest
import xlsxwriter
from asn1crypto import cms
from outlook_support import msg, storage
from PIL import Image
from source_support import CHINESE, ENGLISH, TRADITIONAL, lines, message, open_document, read, shelved, write, zipped

from tdt_app.sources import read_share, shares

SUBJECT, BODY, HTML, RTF, CODEPAGE, INTERNET_CODEPAGE = 0x0037, 0x1000, 0x1013, 0x1009, 0x3FFD, 0x3FDE
FILE_NAME, FILE_DATA, ANSI, BINARY = 0x3707, 0x3701, 0x001E, 0x0102
RICH = (r"{\rtf1\ansi " + ENGLISH + "}").encode()
EVENT = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:" + "x" * 400 + "\nSUMMARY:Dredging\\, second\n  round\nEND:VEVENT\n"


def mail(text="See the file.", subject="Harbour"):
    made = EmailMessage()
    made["Subject"], made["From"], made["Date"] = subject, "Ines <ines@example.org>", "Mon, 02 Mar 2026 09:30:00 +0000"
    made.set_content(text)
    return made


def attaching(content, name=None, kind="application/octet-stream", **options):
    made = mail()
    if isinstance(content, EmailMessage):
        made.add_attachment(content)
    else:
        made.add_attachment(
            content.encode() if isinstance(content, str) else content, *kind.split("/"), filename=name, **options
        )
    return bytes(made)


def only(data, kind, **parameters):
    made = mail()
    made.set_content(data, *kind.split("/"), params=parameters)
    return bytes(made)


def workbook():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        book.add_worksheet().write_column("A1", ["date", "01/02/2026", ENGLISH])
    return data.getvalue()


def picture(side):
    data = io.BytesIO()
    Image.new("L", (side, side), 255).save(data, "png")
    return data.getvalue()


def scanned_word_file():
    data, word = io.BytesIO(), docx.Document()
    word.add_paragraph("Annex")
    word.add_picture(io.BytesIO(picture(700)))
    word.save(data)
    return data.getvalue()


def word_file_with(where):
    data, word = io.BytesIO(), docx.Document()
    if where == "comment":
        word.add_comment(word.add_paragraph("Draft").runs, ENGLISH)
    else:
        word.sections[0].header.paragraphs[0].text = word.sections[0].footer.paragraphs[0].text = ENGLISH
    word.save(data)
    return data.getvalue()


def signed(inner):
    content = {"content_type": "data", "content": inner}
    wrapped = {"version": "v1", "digest_algorithms": [], "encap_content_info": content, "signer_infos": []}
    return cms.ContentInfo({"content_type": "signed_data", "content": wrapped}).dump()


def winmail(name, data):
    def attribute(level, tag, value):
        return struct.pack("<BLL", level, tag, len(value)) + value + struct.pack("<H", sum(value) & 0xFFFF)

    parts = [(1, 0x69007, struct.pack("<LL", 1252, 0)), (2, 0x69002, bytes(14)), (2, 0x18010, name), (2, 0x6800F, data)]
    return struct.pack("<LH", 0x223E9F78, 1) + b"".join(attribute(*part) for part in parts)


def in_code_page(text, codec, pages):
    return msg({SUBJECT: (ANSI, text[:3].encode(codec)), BODY: (ANSI, text.encode(codec))} | pages)


def nested(depth):
    made = mail(ENGLISH)
    for _ in range(depth):
        made = message_from_bytes(attaching(made), policy=policy.default)
    return bytes(made)


ATTACHED = {
    "zip.eml": lambda: attaching(zipped({"a/b.txt": ENGLISH}), "files.zip"),
    "sheet.eml": lambda: attaching(workbook(), "book.xlsx"),
    "nameless sheet.eml": lambda: attaching(workbook()),
    "csv.eml": lambda: attaching(f"text,remark,date\nOne,{ENGLISH},01/02/2026\n", "a.csv"),
    "json.eml": lambda: attaching(f'{{"a": [{{"b": "{ENGLISH}"}}]}}', "a.json"),
    "jsonl.eml": lambda: attaching(lines({"a": ENGLISH}, {"a": 1}), "a.jsonl"),
    "no extension.eml": lambda: attaching(ENGLISH, "README"),
    "forwarded.eml": lambda: attaching(mail(ENGLISH)),
    "forwarded as a file.eml": lambda: attaching(attaching(ENGLISH, "a.txt"), "old.eml"),
    "outlook.eml": lambda: attaching(msg({BODY: ENGLISH}), "old.msg"),
    "mailbox.eml": lambda: attaching(message(1) + message(2, ENGLISH), "old.mbox"),
    "winmail.eml": lambda: attaching(winmail(b"a.txt\0", ENGLISH.encode()), "winmail.dat", "application/ms-tnef"),
    "signed.eml": lambda: only(signed(bytes(mail(ENGLISH))), "application/pkcs7-mime", name="smime.p7m"),
    "rtf.eml": lambda: only(RICH, "text/rtf"),
    "deep.eml": lambda: nested(6),
    "comment.docx": lambda: word_file_with("comment"),
    "header.docx": lambda: word_file_with("header"),
    "comment.odt": lambda: open_document(
        "text", f"<text:p>Draft<office:annotation><text:p>{ENGLISH}</text:p></office:annotation></text:p>"
    ),
    "rtf.msg": lambda: msg({RTF: (BINARY, compressed_rtf.compress(RICH))}),
    "zip.msg": lambda: msg({}, attach=[storage({FILE_NAME: "a.zip", FILE_DATA: (BINARY, zipped({"a": ENGLISH}))})]),
    "embedded.msg": lambda: msg({BODY: "FYI"}, attach=[storage({FILE_DATA: storage({BODY: ENGLISH}, 24)})]),
}
NOT_READ = {
    "photo.eml": (lambda: attaching(picture(8), "a.png", "image/png"), "photo.eml!a.png"),
    "pasted.eml": (lambda: attaching(picture(400), "a.png", "image/png", disposition="inline"), "pasted.eml!a.png"),
    "program.eml": (lambda: attaching(zipped({"a.exe": b"MZ\0\0\0"}), "a.zip"), "program.eml!a.zip!a.exe"),
    "cipher.eml": (lambda: only(b"0", "application/pkcs7-mime", **{"smime-type": "enveloped-data"}), "cipher.eml"),
    "pgp.eml": (lambda: bytes(mail("-----BEGIN PGP MESSAGE-----\n\nhQEM\n-----END PGP MESSAGE-----")), "pgp.eml"),
    "link.msg": (lambda: msg({BODY: "Shared"}, attach=[storage({FILE_NAME: "plan.docx"})]), "link.msg!plan.docx"),
    "scan.docx": (scanned_word_file, "scan.docx!image1.png"),
    "box.mbox": (lambda: b"From -\n" + attaching(b"\0\0\0", "a.bin"), "box.mbox!Harbour/a.bin"),
}
CODE_PAGES = {
    "936.msg": (CHINESE + "镕喆", "gbk", {CODEPAGE: 936}),
    "950.msg": (TRADITIONAL, "cp950", {CODEPAGE: 950, INTERNET_CODEPAGE: 950}),
    "20936.msg": (CHINESE, "gb2312", {INTERNET_CODEPAGE: 20936}),
    "sent as unicode.msg": (CHINESE, "gbk", {CODEPAGE: 936, INTERNET_CODEPAGE: 65001}),
    "english outlook.msg": (CHINESE, "gbk", {CODEPAGE: 1252, INTERNET_CODEPAGE: 936}),
}


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    invitation, reply, people = mail("Please come."), mail(subject="Re: Harbour"), mail()
    invitation.add_alternative(EVENT, subtype="calendar")
    reply.set_content(f"<p>Agreed.</p><blockquote><p>{ENGLISH}</p><p>Ines</p></blockquote>Omar", subtype="html")
    people["To"], people["Cc"] = "李明 <li@example.cn>, omar@example.org", "desk@example.org"
    recipients = [{0x0C15: 1, 0x3001: "李明", 0x39FE: "li@example.cn"}, {0x0C15: 2, 0x3001: "Desk", 0x3003: "/O=EX"}]
    files = {name: make() for name, make in ATTACHED.items()} | {name: make() for name, (make, _) in NOT_READ.items()}
    files |= {name: in_code_page(*how) for name, how in CODE_PAGES.items()}
    files |= {
        "html.msg": msg({HTML: (BINARY, f"<p>{CHINESE}镕</p>".encode("gbk")), INTERNET_CODEPAGE: 936}),
        "people.msg": msg({BODY: "Hi", 0x0C1A: "Ines", 0x0C1F: "i@example.org"}, recip=map(storage, recipients)),
        "logo.eml": attaching(picture(8), "a.png", "image/png", disposition="inline"),
        "big5.eml": attaching("港口".encode("big5"), "a.txt", "text/plain", params={"charset": "big5"}),
        "too deep.eml": nested(7),
    }
    files |= {"invitation.eml": bytes(invitation), "reply.eml": bytes(reply), "people.eml": bytes(people)}
    records, problems = shelved(tmp_path_factory.mktemp("mail"), files)
    assert [name for name, found in records.items() if len(found) != 1] == []
    return {name: found[0].document for name, found in records.items()}, problems


@pytest.mark.parametrize("name", ATTACHED)
def test_whatever_holds_the_words_is_read(shelf, name):
    assert (shelf[0][name].text.count(ENGLISH), shelf[1][name]) == (1, [])


@pytest.mark.parametrize("name", NOT_READ)
def test_what_is_not_read_is_named(shelf, name):
    (problem,) = shelf[1][name]
    assert problem.path.endswith(NOT_READ[name][1])
    assert (problem.cause == "encrypted") == (name in ("cipher.eml", "pgp.eml"))


def test_an_attachment_stands_under_its_name(shelf):
    assert shelf[0]["zip.eml"].text == f"See the file.\n\n—— files.zip!a/b.txt ——\n\n{ENGLISH}"
    assert shelf[0]["forwarded.eml"].text.endswith(f"Harbour\n\nInes <ines@example.org> · 2026-03-02\n\n{ENGLISH}")
    assert shelf[0]["big5.eml"].text.endswith("港口")
    assert (shelf[1]["logo.eml"], [problem.cause for problem in shelf[1]["too deep.eml"]]) == ([], ["too large"])


def test_bodies(shelf):
    assert shelf[0]["invitation.eml"].text == "Please come.\n\nDredging, second round"
    assert shelf[0]["reply.eml"].text == f"Agreed.\n> {ENGLISH}\n> Ines\nOmar"
    assert shelf[0]["html.msg"].text == f"{CHINESE}镕"


@pytest.mark.parametrize("name", CODE_PAGES)
def test_outlooks_chinese_code_pages(shelf, name):
    text = CODE_PAGES[name][0]
    assert (shelf[0][name].title, shelf[0][name].text) == (text[:3], text)


def test_people(shelf):
    assert shelf[0]["people.eml"].meta["outlet"] == "Ines"
    assert [
        [shelf[0][name].meta[field] for field in ("from", "to", "cc")] for name in ("people.eml", "people.msg")
    ] == [
        ["Ines <ines@example.org>", "李明 <li@example.cn>, omar@example.org", "desk@example.org"],
        ["Ines <i@example.org>", "李明 <li@example.cn>", "Desk"],
    ]


@pytest.mark.parametrize(
    "body",
    [
        "From 9:30 on 4 March 2026 the gate is shut.\nNote: bring a pass.",
        "From Mon Mar  2 09:30:00 2026\nthe log is empty.",
        "From ines@example.org\nI had no answer.",
        "From \nthe quay",
    ],
)
def test_a_sentence_that_begins_with_from_splits_no_message(tmp_path, body):
    path = write(tmp_path / "a.mbox", message(1, f"Hello\n\n{body}") + message(2))
    records = [record for share in shares([path], 160) for batch in read_share(share) for record in batch]
    assert [record.document.text for record in records] == [f"Hello\n\n{body}", "Body of report 2."]


def test_an_archived_maildir_keeps_its_folders(tmp_path):
    names = ["cur/1772443800.M1.host:2,S", ".Sent/cur/1772443801.M2.host:2,S", ".Work.Ports/new/1772443802.M3.host"]
    members = {f"Maildir/{name}": bytes(mail()) for name in names} | {"Maildir/.git/config": "Hidden"}
    records, problems = read(write(tmp_path / "a.zip", zipped(members)))
    assert ([record.folder for record in records], problems) == ([None, "Sent", "Work.Ports"], [])


def test_a_damaged_outlook_data_file_is_named(tmp_path):
    pytest.importorskip("pypff")
    records, (problem,) = read(write(tmp_path / "a.zip", zipped({"a.pst": b"!BDN\0\0\0\0SM" + bytes(600)})))
    assert (records, problem.cause, problem.path.endswith("a.zip!a.pst")) == ([], "damaged", True)
