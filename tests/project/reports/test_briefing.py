from dataclasses import replace
from datetime import date, datetime

import docx
import lxml.html
import pypdfium2
import pytest
from click.testing import CliRunner
from events import report
from newsroom import start
from PySide6.QtWidgets import QApplication
from ui_support import desk  # noqa: F401

from tdt_app import Document, Project
from tdt_app.cli.group import tdt
from tdt_app.errors import InputError
from tdt_app.project import Query
from tdt_app.project.reports import Schedule, Section, as_pdf, choosing

TITLE = "<b>原油</b> & <img src=x> Цена\x07"


@pytest.fixture
def project(tmp_path):
    with Project.open(tmp_path / "desk.tdt") as opened:
        start(opened, 100)
        day, feed = datetime(2026, 3, 9), "https://me:secret@feeds.example/rss?key=secret"
        opened.add(
            [
                Document(
                    "国际油价周一大幅上涨，创下三个月来的新高。" * 30,
                    "zh",
                    TITLE,
                    day,
                    feed,
                    'https://news.example/油?a="1"&b=2',
                ),
                Document(
                    "A tanker ran aground.", "odd", "Tanker", day, "/home/me/private/tanker.txt", "javascript:alert(1)"
                ),
            ]
        )
        opened.judge([("zh", "oil", True), ("odd", "oil", True)])
        opened.library.star(["zh"])
        opened.library.note("odd", "Ask the port <now>")
        yield opened


def text_of(path):
    if path.suffix == ".pdf":
        with pypdfium2.PdfDocument(path) as pdf:
            return "\n".join(page.get_textpage().get_text_range() for page in pdf)
    if path.suffix == ".docx":
        return "\n".join(paragraph.text for paragraph in docx.Document(path).paragraphs)
    return lxml.html.fromstring(path.read_bytes()).body.text_content()


def test_a_draft_starts_from_marks_and_keeps_to_its_period(project):
    briefing = project.reports.draft(stories=2, notes=True)
    assert (briefing.first_day, briefing.last_day) == (date(2026, 3, 4), date(2026, 3, 10))
    oil = briefing.sections[0]
    assert [(item.kind, item.id) for item in oil.items[:2]] == [("marked", "zh"), ("marked", "odd")]
    assert sum(item.chosen and item.kind != "marked" for item in oil.items) <= 2
    assert len({item.id for item in oil.items}) == len(oil.items)
    in_period = [d for d in project.decisions() if "oil" in d.topics and project.library.get(d.id).date.day >= 4]
    assert (len(oil.volume), sum(oil.volume)) == (7, len(in_period))
    assert all(item.day >= date(2026, 3, 4) for section in briefing.sections for item in section.items)
    with pytest.raises(InputError, match="ends before"):
        project.reports.draft(date(2026, 3, 5), date(2026, 3, 1))


def test_private_notes_are_left_out_unless_asked_for(project, tmp_path):
    project.library.star(["odd"])
    assert "Ask the port" not in repr(project.reports.draft())
    project.close()
    for option, is_there in (([], False), (["--notes"], True)):
        CliRunner().invoke(tdt, ["report", str(project.path), "-o", str(tmp_path / "b.html"), *option])
        assert "Tanker" in (text := text_of(tmp_path / "b.html")) and ("Ask the port" in text) == is_there


def test_a_story_is_told_in_the_topic_that_has_most_of_it(empty):
    empty.add(report("tanker", n) for n in range(4))
    empty.judge([("tanker-0", "Energy", True), *((f"tanker-{n}", "Energy", False) for n in range(1, 4))])
    empty.judge((f"tanker-{n}", "Shipping", True) for n in range(4))
    assert {each.title: len(each.items) for each in empty.reports.draft().sections} == {"Energy": 0, "Shipping": 1}


def test_a_muted_story_is_left_out(project):
    def grain():
        return [item.id for item in project.reports.draft(topics=["grain"]).sections[0].items]

    lead = grain()[0]
    project.stories.mute(project.library.rows(project.library.rows_of([lead]))[0].story)
    assert lead not in grain()


@pytest.mark.parametrize("suffix", [".html", ".pdf", ".docx"])
def test_every_format_holds_the_edited_briefing_as_text(project, tmp_path, suffix):
    briefing = project.reports.draft(notes=True)
    oil, grain = briefing.sections[:2]
    oil.items[1].importance, oil.items[0].importance = 100, 99
    oil.note, grain.chosen = "Prices matter\nthis week", False
    project.reports.write(briefing, path := tmp_path / f"briefing{suffix}")
    text = " ".join(text_of(path).split())
    for part in (
        TITLE[:-1],
        "国际油价周一大幅上涨",
        "Ask the port <now>",
        "Prices matter this week",
        "news.example · 2026-03-09",
    ):
        assert part in text
    assert text.index("Tanker") < text.index("原油")
    assert not any(part in text for part in ("secret", "private", "grain Documents"))
    assert text.index("to know") < text.index("1. Tanker")


def test_a_pdf_copes_with_text_longer_than_a_page(project, tmp_path):
    briefing = project.reports.draft(topics=["oil"])
    item = briefing.sections[0].items[0]
    item.title, item.note, item.url = "很长的标题 " * 900, "word " * 3000 + "END", "https://a.example/" + "x" * 900
    project.reports.write(briefing, tmp_path / "b.pdf")
    assert "word END" in " ".join(text_of(tmp_path / "b.pdf").split())


def test_the_page_loads_nothing_and_links_only_to_the_web(project, tmp_path):
    project.reports.write(project.reports.draft(), tmp_path / "b.html")
    page = lxml.html.fromstring((tmp_path / "b.html").read_bytes())
    assert {address[:15] for address in page.xpath("//@src")} == {"data:image/png;"}
    assert {address[:21] for address in page.xpath("//@href")} == {"https://news.example/"}


def test_a_pdf_keeps_its_chinese_on_a_machine_with_no_chinese_font(project, tmp_path, monkeypatch):
    monkeypatch.setattr(as_pdf, "_CHINESE_FAMILIES", ())
    monkeypatch.setattr(as_pdf, "_chinese_font", as_pdf._chinese_font.__wrapped__)
    project.reports.write(project.reports.draft(topics=["oil"], stories=0), tmp_path / "b.pdf")
    assert "国际油价周一大幅上涨" in text_of(tmp_path / "b.pdf")


def test_the_command(project, tmp_path):
    project.close()
    arguments = ["report", str(project.path), "--from", "2026/03/09", "--to", "2026-03-09", "--topic", "oil", "-o"]
    assert CliRunner().invoke(tdt, [*arguments, str(tmp_path / "b.html")]).exit_code == 0
    assert "2026-03-09 to 2026-03-09" in text_of(tmp_path / "b.html")
    assert CliRunner().invoke(tdt, [*arguments, str(project.path)]).exit_code == 2
    assert "Cannot write" in CliRunner().invoke(tdt, [*arguments, str(tmp_path / "no" / "b.html")]).stderr


def test_originals_are_copied_and_nothing_is_touched(tmp_path):
    inbox, out = tmp_path / "inbox", tmp_path / "out"
    files = {"a/report.txt": "Crude oil rose.", "b/report.txt": "Barrels of fuel.", "changed.txt": "A refinery shut."}
    files["table.jsonl"] = '{"text": "Pipeline opens."}\n{"text": "Unrelated matter."}'
    for name, text in files.items():
        (inbox / name).parent.mkdir(parents=True, exist_ok=True)
        (inbox / name).write_text(text)
    (tmp_path / "diary.txt").write_text("Not for sharing.")
    with Project.open(tmp_path / "desk.tdt") as project:
        project.files.add([inbox])
        project.add([Document("Claims a file.", str(tmp_path / "diary.txt"), source=str(tmp_path / "diary.txt"))])
        ids = [d.id for d in project.decisions()]
        project.label({id_: [] if "Unrelated" in project.library.get(id_).text else ["../oil", "CON"] for id_ in ids})
    (inbox / "changed.txt").write_text("Something else now.")
    for _ in range(2):
        assert "Copied 4 files" in CliRunner().invoke(tdt, ["copy", str(project.path), str(out)]).stderr
    assert sorted(path.name for path in out.iterdir()) == ["_CON", "desk by topic", "oil"]
    copied = {path.name: path.read_text() for path in (out / "oil").iterdir()}
    assert {copied["report.txt"], copied["report (2).txt"]} == {"Crude oil rose.", "Barrels of fuel."}
    assert len(copied) == 5
    assert all(any(part in text for text in copied.values()) for part in ("A refinery shut.", "Pipeline", "Claims"))
    assert (inbox / "a/report.txt").read_text() == "Crude oil rose."


def chosen(briefing):
    return [item.id for section in briefing.sections for item in section.items if item.chosen]


def test_since_the_last_briefing_is_kept_for_each_topic(project, tmp_path):
    def arrive(id_, topic):
        project.add([Document(f"The {id_} matter was settled.", id_, id_, datetime(2020, 1, 1))])
        project.judge([(id_, topic, True)])

    project.reports.write(project.reports.draft(date(2026, 3, 1), date(2026, 3, 2)), tmp_path / "past.html")
    assert project.reports.last_written is None
    project.reports.write(project.reports.draft(since_last=True), tmp_path / "first.html")
    arrive("refinery", "oil")
    arrive("harvest", "grain")
    project.reports.write(project.reports.draft(topics=["oil"], since_last=True), tmp_path / "oil.html")
    project.close()
    for expected in ("harvest", "There is nothing to report."):
        CliRunner().invoke(tdt, ["report", str(project.path), "--since-last", "-o", str(tmp_path / "b.html")])
        assert expected in (text := text_of(tmp_path / "b.html")) and "refinery" not in text


def test_the_daily_briefing_is_written_once_and_only_where_it_was_set_up(project, tmp_path):
    (folder := tmp_path / "out").mkdir()
    with pytest.raises(InputError, match="no folder"):
        project.reports.schedule = Schedule(str(folder / "missing"))
    project.reports.schedule = Schedule(str(folder), ".html", hour=0)
    project.upkeep.backup(tmp_path / "copy.tdt")
    assert "to know" in text_of(project.reports.write_if_due()) and project.reports.write_if_due() is None
    with Project.open(tmp_path / "copy.tdt") as copy:
        assert copy.reports.write_if_due() is None


def test_what_is_not_sure_to_belong_is_offered_but_not_chosen(taught, monkeypatch):
    def items():
        return taught.reports.draft(topics=["oil"], stories=99, whole=True).sections[0].items

    assert len(chosen(taught.reports.draft(topics=["oil"], stories=99, whole=True))) > 0
    monkeypatch.setattr(choosing, "SURE", 1.1)
    monkeypatch.setattr(choosing, "_LIKELY", 2)
    judged = taught.library.ids_of(taught.library.find(Query(state="labelled")))
    unjudged = taught.library.ids_of(taught.library.find(Query(topic="oil", state="unlabelled")))
    taught.stories.split([unjudged[0], "football-20"])
    doubtful = [item for item in items() if item.kind == "doubtful"]
    assert doubtful and all(item.id in judged for item in items() if item.chosen)
    taught.judge([(doubtful[0].id, "oil", True)])
    assert doubtful[0].id in [item.id for item in items() if item.chosen]


@pytest.mark.parametrize("title", ["", "Dockers walk out at Port Halvane"])
def test_a_summary_does_not_repeat_its_headline(project, title):
    rest = "Some 600 workers left four cargo ships half unloaded at their berths on Monday."
    project.add([Document(f"Dockers walk out at Port Halvane\n{rest}", "port", title, datetime(2026, 3, 9))])
    project.judge([("port", "Port", True)])
    (item,) = project.reports.draft(topics=["Port"], stories=1).sections[0].items[:1]
    assert (item.title, item.summary) == ("Dockers walk out at Port Halvane", rest)


def test_a_pdf_strands_no_heading_and_begins_no_line_with_a_comma(project, tmp_path):
    briefing = project.reports.draft(topics=["oil"], stories=0)
    item = briefing.sections[0].items[0]
    said = ["油" * (30 + n) + "“价格”，上涨。" * 9 for n in range(24)]
    briefing.sections = [
        Section(f"Heading {n}", [replace(item, title="Title", summary=s)], [1]) for n, s in enumerate(said)
    ]
    project.reports.write(briefing, tmp_path / "b.pdf")
    with pypdfium2.PdfDocument(tmp_path / "b.pdf") as pdf:
        pages = [page.get_textpage().get_text_range().splitlines() for page in pdf]
    assert len(pages) > 3 and not [line for page in pages for line in page if line.strip()[:1] in ("，", "。", "”")]
    assert all("news.example" in page[-1] or "Coverage" in page[-1] for page in pages)


def test_an_untitled_text_keeps_its_whole_first_sentence(project):
    first = "Officials accuse the navy of " + "blowing up one pipeline and then another, " * 4 + "which it denies."
    project.add([Document(f"{first} Divers will inspect the seabed next week.", "gas", date=datetime(2026, 3, 9))])
    project.judge([("gas", "Gas", True)])
    item = project.reports.draft(topics=["Gas"]).sections[0].items[0]
    assert (item.title, item.summary) == (first, "Divers will inspect the seabed next week.")


def test_the_editor_previews_copies_and_schedules(desk, tmp_path):  # noqa: F811
    desk.project.add([Document("A tanker ran aground on the reef at dawn.", "a", "Tanker <b>aground</b>")])
    desk.project.judge([("a", "oil", True)])
    desk.project.library.note("a", "Our source is Ilsa")
    desk.press("Ctrl+B")
    dialog = desk.dialog()
    for wanted in (True, False):
        dialog.notes.setChecked(wanted)
        desk.wait()
        page = dialog.preview.toPlainText()
        assert "1. Tanker <b>aground</b>" in page and ("Ilsa" in page) == wanted
    desk.click("Copy for an e-mail")
    copied = QApplication.clipboard().mimeData()
    assert "ran aground" in copied.html() and "ran aground" in copied.text() and "Ilsa" not in copied.html()
    QApplication.clipboard().clear()
    desk.click("Cancel")
    desk.press("Ctrl+B")
    assert desk.dialog().period.value == "since_last" and "nothing to report" in desk.dialog().preview.toPlainText()
    desk.click("Every morning…")
    desk.dialog().folder.setText(str(tmp_path))
    desk.dialog().hour.pick(0)
    desk.click("Save")
    desk.window.watcher.clock.timeout.emit()
    desk.wait()
    assert [path.name for path in tmp_path.glob("*.pdf")] == [f"{date.today()} Briefing desk.pdf"]
