"""Scans and photos are read by text recognition. The pictures are tiny, since a whole page takes seconds."""

import io
import sqlite3
from contextlib import closing
from email.message import EmailMessage

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFont
from source_support import ENGLISH, pdf, read, stored, write, zipped

from tdt_app.project.sources import scan_queue
from tdt_app.sources.scans.layout import in_reading_order

LINES = "Coffee prices rose sharply\nafter frost in the hills"


def picture(text=LINES):
    image = Image.new("RGB", (420, 130), "white")
    ImageDraw.Draw(image).multiline_text((20, 20), text, "black", ImageFont.load_default(28), spacing=12)
    return image


def saved(image, kind, **options):
    image.save(data := io.BytesIO(), kind, **options)
    return data.getvalue()


def partly_scanned():
    document = pypdfium2.PdfDocument(pdf("Cover note"))
    document.import_pages(pypdfium2.PdfDocument(saved(picture(), "PDF", resolution=300)))
    document.save(data := io.BytesIO())
    return data.getvalue()


@pytest.fixture
def recognised(monkeypatch):
    """Stands in for the models, and lists the pages that it is asked for."""
    asked = []
    monkeypatch.setattr(scan_queue, "page_text", lambda _, scan, page: asked.append((scan.path, page)) or ENGLISH)
    return asked


def test_pictures_and_scanned_pages_are_recognised_whichever_way_up(project, tmp_path):
    write(tmp_path / "in" / "a.pdf", partly_scanned())
    write(tmp_path / "in" / "b.jpg", saved(picture().rotate(90, expand=True), "JPEG"))
    write(tmp_path / "in" / "c.png", saved(picture(""), "PNG"))
    tally = project.files.add(tmp_path / "in")
    found = [(document["text"], document["meta"].get("recognised_pages")) for document in stored(project)]
    assert found == [(f"Cover note\n\n\f{LINES}", [2]), (LINES, None)]
    assert all(document["meta"]["recognised"] for document in stored(project))
    assert (tally.added, [problem.cause for problem in tally.problems]) == (2, ["no text layer"])
    assert [problem.cause for problem in project.sources.problems.latest()] == ["no text layer"]


def test_scans_in_archives_and_mail_are_read_once_and_deleted_whole(project, tmp_path, recognised):
    mail = EmailMessage()
    mail.set_content("See the attachment.")
    mail.add_attachment(saved(picture("Mailed"), "PNG"), "image", "png", filename="a.png")
    pages = saved(picture(), "TIFF", save_all=True, append_images=[picture()])
    path = write(tmp_path / "a.zip", zipped({"ports/fax.tif": pages, "mail/a.mbox": b"From -\n" + bytes(mail)}))
    for _ in range(2):
        assert project.files.learn(path).problems == []
        assert [(d["text"].count(ENGLISH), d["labels"]) for d in stored(project)] == [(1, ["mail"]), (2, ["ports"])]
    copied = project.reports.copy_originals(tmp_path / "out", [document["id"] for document in stored(project)])
    assert ((tmp_path / "out" / "ports" / "fax.tif").read_bytes(), copied.files, copied.texts) == (pages, 2, 0)
    assert (len(recognised), len(project.sources.problems)) == (3, 0)
    project.library.delete([document["id"] for document in stored(project)])
    assert ENGLISH.encode() not in project.path.read_bytes()


def test_a_watched_scan_is_completed_in_the_background_and_keeps_its_labels(project, inbox, recognised):
    write(inbox / "a.pdf", partly_scanned())
    write(inbox / "b.pdf", saved(picture(), "PDF"))
    updates = []

    def hear(update):
        updates.append(update.recognising)
        if update.recognising and update.recognising.path.endswith("a.pdf"):
            project.judge([(str(inbox / "a.pdf"), "ports", True)])

    project.sources.add(inbox)
    project.sources.check_once(hear)
    assert [(now.page, now.pages) for now in updates if now] == [(1, 1), (1, 1)]
    (inbox / "a.pdf").rename(inbox / "c.pdf")
    project.sources.check_once()
    rows = project.library.rows(project.library.find("dredgers"))
    assert {row.id[-5:]: row.verdicts for row in rows} == {"c.pdf": {"ports": True}, "b.pdf": {}}
    assert (len(project.library), len(recognised), len(project.sources.problems)) == (2, 2, 0)


def test_what_release_1_listed_as_having_no_text_layer_can_be_retried(project, tmp_path, recognised):
    path = write(tmp_path / "a.pdf", saved(picture(), "PDF")).resolve()
    item = "json_object('file', ?1, 'columns', json_object(), 'learn', 0, 'folder', NULL)"
    with closing(sqlite3.connect(project.path)) as db, db:
        db.execute(f"INSERT INTO problems VALUES (NULL, 0, {item}, ?1, 'no text layer', 'A scan.', 1)", [str(path)])
    project.sources.problems.retry()
    assert ([document["text"] for document in stored(project)], len(project.sources.problems)) == ([ENGLISH], 0)


def test_a_pdf_keeps_its_page_numbers(tmp_path):
    document = pypdfium2.PdfDocument(pdf("Second"))
    document.new_page(600, 800, 0)
    document.import_pages(pypdfium2.PdfDocument(pdf("Third")))
    document.save(tmp_path / "a.pdf")
    (record,), problems = read(tmp_path / "a.pdf")
    assert ([page.strip() for page in record.document.text.split("\f")], problems) == (["", "Second", "Third"], [])


@pytest.mark.parametrize("degrees", [0, -4])
def test_columns_are_read_down_and_tables_across(degrees):
    boxes = {"Title": (0, 0, 900), "a1": (0, 1, 420), "a2": (0, 2, 420), "b1": (480, 1, 420), "b2": (480, 2, 420)}
    boxes |= {"Caption": (0, 3, 900), "x": (0, 4, 80), "1": (500, 4, 60), "y": (0, 5, 80), "2": (500, 5, 60)}
    boxes |= {"Rule": (0, 6, 900), "Right": (600, 7, 300), "Left": (0, 8, 400)}
    points = np.array([np.array([0, w, w + 30j, 30j]) + x + 40j * y for x, y, w in boxes.values()])
    points *= np.exp(1j * np.radians(degrees))
    assert in_reading_order(np.stack([points.real, points.imag], -1), list(boxes)).split() == list(boxes)
