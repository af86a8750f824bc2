import pytest

from tdt_app import Document
from tdt_app.language import set_language


def shown(project):
    return {row.headline: row.outlet for row in project.library.rows(project.library.find())}


def test_a_text_file_has_one_title_and_its_folders_name(empty, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "d631.txt").write_text("Tanker aground off Skerrin\n\nCrude oil is leaking from the tanker.")
    (inbox / "d632.txt").write_text("Second tanker aground\n\nMore crude oil is leaking.")
    empty.sources.add(inbox, name="Night desk")
    empty.sources.check_once()
    assert shown(empty) == {"Tanker aground off Skerrin": "Night desk", "Second tanker aground": "Night desk"}
    first, second = sorted(decision.id for decision in empty.decisions())
    empty.judge([(first, "oil", True)])
    assert [each.title for each in empty.routing.explain(second, "oil").neighbours] == ["Tanker aground off Skerrin"]
    (question,) = empty.review.queue(topic="oil", count=1)
    assert (question.title, question.outlet) == ("Second tanker aground", "Night desk")


@pytest.mark.parametrize(
    ("source", "url", "outlet"),
    [
        ("Verrow Wire", "https://wire.example/1", "Verrow Wire"),
        ("https://me:secret@www.feeds.example/rss?key=1", None, "feeds.example"),
        ("/home/me/private/table.csv", "https://www.Wire.example/1", "wire.example"),
        ("C:\\private\\memo.docx", None, "memo.docx"),
        (None, None, ""),
    ],
)
def test_an_outlet_gives_away_no_path_or_address(empty, source, url, outlet):
    empty.add([Document("Text", source=source, url=url)])
    assert shown(empty) == {"Text": outlet}


def test_a_long_first_line_gives_its_first_sentence(empty):
    empty.add([Document("Dr. Oskerry said that the U.S. ships had left. " + "They sailed north at dawn. " * 9)])
    empty.add([Document("码头工人今天开始无限期罢工。" + "四艘货轮滞留港内，" * 9)])
    assert set(shown(empty)) == {"Dr. Oskerry said that the U.S. ships had left.", "码头工人今天开始无限期罢工。"}


def test_a_problem_is_told_in_the_present_language(empty, tmp_path):
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4 cut short")
    (tmp_path / "empty.txt").write_text(" ")
    try:
        empty.files.add([tmp_path / "broken.pdf"])
        set_language("zh_CN")
        empty.files.add([tmp_path / "empty.txt"])
        assert [problem.message[0].isascii() for problem in empty.sources.problems.latest()] == [False, False]
    finally:
        set_language("en")
    assert [problem.message.isascii() for problem in empty.sources.problems.latest()] == [True, True]
