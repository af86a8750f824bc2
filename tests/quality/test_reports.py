from datetime import date, datetime

import docx
import lxml.html
import pypdfium2
import pytest
from click.testing import CliRunner
from quality.newsroom import start

from tdt_app import Document, Project
from tdt_app.cli.group import tdt
from tdt_app.errors import InputError
from tdt_app.project.reports import as_pdf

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
    briefing = project.reports.draft(stories=2)
    assert (briefing.first_day, briefing.last_day) == (date(2026, 3, 4), date(2026, 3, 10))
    oil = briefing.sections[0]
    assert [(item.kind, item.id) for item in oil.items[:2]] == [("marked", "zh"), ("marked", "odd")]
    assert sum(item.chosen and item.kind == "top" for item in oil.items) <= 2
    assert len({item.id for item in oil.items}) == len(oil.items)
    in_period = [d for d in project.decisions() if "oil" in d.topics and project.library.get(d.id).date.day >= 4]
    assert (len(oil.volume), sum(oil.volume)) == (7, len(in_period))
    assert all(item.day >= date(2026, 3, 4) for section in briefing.sections for item in section.items)
    with pytest.raises(InputError, match="ends before"):
        project.reports.draft(date(2026, 3, 5), date(2026, 3, 1))


def test_a_muted_story_is_left_out(project):
    def grain():
        return [item.id for item in project.reports.draft(topics=["grain"]).sections[0].items]

    lead = grain()[0]
    project.stories.mute(project.library.rows(project.library.rows_of([lead]))[0].story)
    assert lead not in grain()


@pytest.mark.parametrize("suffix", [".html", ".pdf", ".docx"])
def test_every_format_holds_the_edited_briefing_as_text(project, tmp_path, suffix):
    briefing = project.reports.draft()
    oil, grain = briefing.sections[:2]
    oil.items[:2] = oil.items[1::-1]
    oil.note, grain.chosen = "Prices matter\nthis week", False
    project.reports.write(briefing, path := tmp_path / f"briefing{suffix}")
    text = " ".join(text_of(path).split())
    for part in (
        TITLE[:-1],
        "国际油价周一大幅上涨",
        "Ask the port <now>",
        "Prices matter this week",
        "feeds.example · 2026-03-09",
    ):
        assert part in text
    assert text.index("Tanker") < text.index("原油") < text.index("https://news.example/油")
    assert not any(part in text for part in ("secret", "private", "grain Documents"))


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
