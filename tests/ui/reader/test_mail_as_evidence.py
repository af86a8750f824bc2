"""Mail in the reader, in threads, and copied out. The messages are model-written."""

import json
import lzma
import sqlite3
from contextlib import closing
from email.message import EmailMessage

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from released import VERSION_1
from source_support import CHINESE, ENGLISH, pdf, write, zipped

from tdt_app import Document, Project
from tdt_app.quotes import own_words

QUOTED = "On Monday, Ines wrote:\n> The channel is silted.\n> Tugs wait outside.\n> Nothing can berth."


def mail(number, subject, text, sender="ines@example.org", to="omar@example.org", **fields):
    made = EmailMessage()
    made["Subject"], made["From"], made["To"], made["Message-ID"] = subject, sender, to, f"<{number}@example.org>"
    made["Date"] = f"{number} Mar 2026 09:30:00 +0000"
    for name, value in fields.items():
        made[name.replace("_", "-")] = value
    made.set_content(text)
    return made


def mailbox(*messages):
    return b"".join(b"From - Mon Mar  2 09:30:00 2026\n" + bytes(each) + b"\n" for each in messages)


def ids_by_number(project):
    documents = map(project.library.get, project.library.ids_of(project.library.find()))
    return {document.date.day: document.id for document in documents if document.meta and "thread" in document.meta}


@pytest.mark.parametrize(
    "quotation",
    [
        QUOTED,
        "On Mon, 2 Mar 2026 at 09:30, Ines Okoro <\nines@example.org> wrote:\n\n> Silt\n\n>> More",
        "在 2026年3月2日，李明 写道：\n> 航道淤积",
        "-----Original Message-----\nFrom: Ines\nSilt",
        "________________\nFrom: Ines\nSent: Monday\nTo: Omar\nSubject: Silt\n\nSilt",
        "From:\tInes on 03/20/2001 04:10 PM\nTo:\tOmar\ncc:\t\n\nSubject:\tSilt\n\nSilt",
        "发件人：李明\n发送时间：2026年3月2日\n收件人：王芳\n主题：疏浚\n\n航道淤积",
    ],
)
def test_a_quotation_is_known_however_the_mail_program_marks_it(quotation):
    attachment = f"—— a.txt ——\n\n> {ENGLISH}"
    assert own_words("Re: Silt", f"Agreed.\n\n{quotation}\n\n{attachment}").split() == f"Agreed. {attachment}".split()
    assert own_words("Fwd: Silt", f"See this.\n\n{quotation}") == f"See this.\n\n{quotation}"


def test_threads_follow_ids_and_then_people_but_never_a_subject_alone(empty, tmp_path):
    messages = [
        mail(3, "回复: Re: Silt", "Third", In_Reply_To="<2@example.org>"),
        mail(1, "Silt", "First"),
        mail(2, "RE: silt", f"Second\n\n{QUOTED}", In_Reply_To="<1@example.org>"),
        mail(4, "Silt", "Another matter", "li@example.cn", "wang@example.cn"),
        mail(5, "Re: Silt", "With no ids", "wang@example.cn", "li@example.cn"),
    ]
    empty.files.add(write(tmp_path / "a.mbox", mailbox(*messages)))
    ids = ids_by_number(empty)
    assert [each.opening for each in empty.library.thread(ids[1])] == ["First", "Second", "Third"]
    assert [each.id for each in empty.library.thread(ids[5])] == [ids[4], ids[5]]
    empty.library.delete([ids[4]])
    assert [each.id for each in empty.library.thread(ids[5])] == [ids[5]]


def test_the_originals_are_real_messages_and_real_members(empty, tmp_path):
    first, second, third = (mail(number, f"Silt: {number}", f"{ENGLISH} {number}") for number in (1, 2, 3))
    first.add_attachment(b"\0\0\0\1", "application", "octet-stream", filename="a.bin")
    members = {"a/report.pdf": pdf(ENGLISH), "in.zip": zipped({"b.txt": CHINESE.encode("gbk")})}
    write(tmp_path / "in" / "a.zip", zipped(members | {"a.mbox": mailbox(first, second)}))
    write(tmp_path / "in" / "cur" / "1772443800.M1.host", bytes(third))
    empty.files.add(tmp_path / "in")
    unwanted = ids_by_number(empty)[2]
    ids = [id_ for id_ in empty.library.ids_of(empty.library.find()) if id_ != unwanted]
    copied = empty.reports.copy_originals(tmp_path / "out", ids)
    assert (copied.files, copied.texts) == (4, 0)
    assert {path.name: path.read_bytes().rstrip() for path in (tmp_path / "out").glob("*/*")} == {
        "report.pdf": pdf(ENGLISH),
        "b.txt": CHINESE.encode("gbk"),
        "2026-03-01 Silt 1.eml": bytes(first).rstrip(),
        "2026-03-03 Silt 3.eml": bytes(third).rstrip(),
    }


def test_the_reader_shows_people_attachments_and_the_thread_and_folds_quotations(desk, tmp_path):
    reply = mail(
        2, "Re: Silt", f"Send the dredger.\n\n{QUOTED}\n\nOmar", Cc="<b>@example.org", References="<1@example.org>"
    )
    reply.add_attachment(f"{ENGLISH}\n" * 80, filename="first.txt")
    reply.add_attachment(f"{CHINESE}\n" * 80, filename="second.txt")
    desk.project.files.add(write(tmp_path / "a.mbox", mailbox(mail(1, "Silt", "The channel is silted."), reply)))
    ids = ids_by_number(desk.project)
    reader = desk.show("monitor").reader
    reader.show_document(ids[2])
    desk.wait_until(lambda: reader.thread_list.topLevelItemCount() == 2)
    page = reader.page

    def is_shown(words):
        return page.document().find(words).block().isVisible()

    def click(point):
        QTest.mouseClick(page.viewport(), Qt.MouseButton.LeftButton, pos=point)

    assert "From\tines@example.org\nTo\tomar@example.org\nCc\t" in page.toPlainText()
    assert [is_shown(words) for words in ("dredger", "Ines wrote", "Tugs wait", "Omar")] == [True, True, False, True]
    line = page.document().documentLayout().blockBoundingRect(page.document().find("Ines wrote").block())
    after = page.document().find("Nothing can berth").block().next()
    assert page.document().documentLayout().blockBoundingRect(after).top() - line.bottom() > 20  # room for the button
    click(line.bottomLeft().toPoint() + QPoint(20, 12))
    assert is_shown("Tugs wait")
    click(page.cursorRect(page.document().find("second.t")).center())
    assert page.cursorForPosition(QPoint(30, page.viewport().height() // 2)).block().text() == CHINESE

    reader.thread_list.setCurrentItem(reader.thread_list.topLevelItem(0))
    desk.wait_until(lambda: reader.opened.row.id == ids[1])
    reader.show_document(ids[2], search="berth")
    desk.wait_until(lambda: reader.opened.row.id == ids[2])
    assert is_shown("Nothing can berth")


def test_a_reply_is_routed_by_its_own_words_more_than_by_its_quotation(empty):
    oil, school = "Crude oil prices and refinery output rose. ", "Teachers and pupils begin the school term. "
    empty.add([Document(oil * 2, "a"), Document(school * 2, "b")])
    empty.label({"a": ["oil"], "b": ["school"]})
    history = "\n\nOn Monday, Ines wrote:\n" + f"> {ENGLISH}\n" * 2 + f"> {oil}\n" * 20
    reply, forward = empty.add([Document(school + history, title=title) for title in ("Re: Monday", "Fwd: Monday")])
    assert reply.probabilities["school"] > reply.probabilities["oil"]
    assert forward.probabilities["oil"] > forward.probabilities["school"]


def test_mail_in_a_project_of_release_1_gets_threads_and_originals(tmp_path):
    first, path = mail(1, "Silt", "First"), tmp_path / "old.tdt"
    box = write(tmp_path / "a.mbox", mailbox(first))
    path.write_bytes(lzma.decompress(VERSION_1.read_bytes()))
    with closing(sqlite3.connect(path)) as old, old:
        rows = old.execute("SELECT row, id FROM documents WHERE id IS NOT NULL LIMIT 2").fetchall()
        for number, (row, _) in enumerate(rows, 1):
            meta = {"author": "ines@example.org", "message_id": f"<{number}@example.org>"}
            subject = "Re: " * (number - 1) + "Silt"
            old.execute("UPDATE documents SET title=?, source=?, date=? WHERE row=?", [subject, str(box), number, row])
            old.execute("UPDATE texts SET meta = ? WHERE row = ?", [json.dumps(meta), row])
    with Project.open(path) as project:
        assert [each.id for each in project.library.thread(rows[0][1])] == [id_ for _, id_ in rows]
        project.reports.copy_originals(tmp_path / "out", [rows[0][1]])
    assert {each.read_bytes().rstrip() for each in (tmp_path / "out").glob("*/*")} == {bytes(first).rstrip()}
