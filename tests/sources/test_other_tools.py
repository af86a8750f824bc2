"""Tables and JSON as other tools write them. The sample texts are model-written."""

import io
from datetime import datetime
from pathlib import Path

import orjson
import pytest
import xlsxwriter
from source_support import CHINESE, ENGLISH, lines, open_document, read, shelved, write

from tdt_app.sources import Columns, limits, read_share, shares
from tdt_app.sources.dates import parse_date

TEXTS = [ENGLISH, CHINESE]
DAY = datetime(2026, 3, 2, 9, 30)
STAMP = "2026-03-02T09:30:00"


def each(make):
    return [make(number, text) for number, text in enumerate(TEXTS, 1)]


def table(header, row):
    return "\n".join([header, *each(lambda number, text: row.format(n=number, text=text))])


def task(number, text):
    def annotation(choices, **marks):
        return {"result": [{"value": {"choices": choices}, "type": "choices"}], **marks}

    done = [annotation(["silt"]), annotation(["ports", "silt"]), annotation(["oil"], was_cancelled=True)]
    return {"id": number, "annotations": done, "data": {"news": text}, "created_at": STAMP, "updated_at": STAMP}


def chat(_, text):
    pieces = [text[:9], {"type": "text_link", "text": text[9:20], "href": "https://example.org"}, text[20:]]
    service = {"id": 1, "type": "service", "date": STAMP, "title": "Desk", "text": "", "text_entities": []}
    post = {"id": 2, "type": "message", "date": STAMP, "from": "Ines", "text": pieces, "text_entities": []}
    return {"name": "Desk", "id": 7, "messages": [service, post]}


def tweet(number, text):
    return {"id_str": str(number), "created_at": STAMP, "retweeted": False, "full_text": text, "source": "<a>Web</a>"}


FILES = {
    "label-studio.json": orjson.dumps(each(task)),
    "label-studio.csv": table(
        "annotation_id,annotator,created_at,id,lead_time,theme,text",
        f'1,1,{STAMP},{{n}},3.2,"{{{{""choices"": [""ports"", ""silt""]}}}}",{{text}}',
    ),
    "doccano.csv": table("id,text,date,label,Comments", f"{{n}},{{text}},{STAMP},ports#silt,[]"),
    "doccano.jsonl": lines(*each(lambda n, text: {"id": n, "data": text, "date": STAMP, "label": [], "Comments": []})),
    "spans.jsonl": lines(*each(lambda _, text: {"text": text, "date": STAMP, "label": [[0, 3, "PLACE"]]})),
    "telegram.json": orjson.dumps({"about": ENGLISH, "chats": {"about": "Your chats", "list": each(chat)}}),
    "telegram.html": "<html>"
    + "".join(
        each(
            lambda n, text: (
                f'<div class="message default clearfix" id="message{n}"><div class="body"><div '
                f'class="pull_right date details" title="02.03.2026 09:30:00">09:30</div>'
                f'<div class="text">{text}</div></div></div>'
            )
        )
    ),
    "tweets.js": b"window.YTD.tweets.part0 = " + orjson.dumps(each(lambda *given: {"tweet": tweet(*given)})),
    "stream.jsonl": lines(*each(lambda n, text: tweet(n, "Cut…") | {"extended_tweet": {"full_text": text}})),
    "weibo.json": orjson.dumps(
        {"data": {"cards": each(lambda n, text: {"mblog": {"id": n, "created_at": STAMP, "text": f"<a>{text}</a>"}})}}
    ),
    "weibo.csv": table("id,用户昵称,微博正文,头条文章url,评论数,发布时间", f"4.75E+15,示例,{{text}},,2,{STAMP}"),
    "search.json": orjson.dumps(
        {"hits": {"hits": each(lambda n, text: {"_id": n, "_source": {"body": text, "date": STAMP, "by": {"id": 1}}})}}
    ),
    "two lists.json": orjson.dumps(
        {
            "posts": [{"body": ENGLISH, "date": STAMP}],
            "replies": [{"text": CHINESE, "time": STAMP}],
            "users": [{"id": 1}],
        }
    ),
    "bilingual.csv": table("序号,标题 Title,正文(Content),Date/日期", f"{{n}},Port,{{text}},{STAMP}"),
    "compound.csv": table("User Description,review_text,Review Date (UTC)", f"Sailor,{{text}},{STAMP}"),
    "two columns.csv": table("Date,Time,Text", "2026-03-02,9:30 AM,{text}"),
    "parts.csv": table("年,月,日,时间,内容", "2026,3,2,09:30,{text}"),
    "counts.csv": table("comment,content,description,date", f"3,,{{text}},{STAMP}"),
    "commas.xls": table("text,date", f"{{text}},{STAMP}"),
    "xml.xls": '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet><Table>'
    + "".join(
        f"<Row><Cell><Data>{text}</Data></Cell><Cell><Data>{date}</Data></Cell></Row>"
        for text, date in [("text", "date"), *each(lambda _, text: (text, STAMP))]
    )
    + "</Table></Worksheet></Workbook>",
}
LABELLED = ("label-studio.json", "label-studio.csv", "doccano.csv")


def workbook(fill):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        fill(book)
    return data.getvalue()


def merged(book):
    sheet = book.add_worksheet()
    sheet.write_column("C3", ["text", "One", "Two", "Three"])
    sheet.write("D3", "label")
    sheet.merge_range("D4:D5", "oil")
    sheet.write_comment("C4", "Check this")
    hidden = book.add_worksheet("Old")
    hidden.write("A1", ENGLISH)
    hidden.hide()
    book.add_worksheet("Empty").hide()


def figures(book):
    for name, first in (("Sales", "Description"), ("Costs", "Segment")):
        sheet = book.add_worksheet(name)
        sheet.write_row("A1", [first, "Q1", "Q2"])
        for row in range(1, 50):
            sheet.write_row(row, 0, [f"Net other trading income in zone {row}", row * 1.5, row * 7])


def merged_ods():
    def row(*cells):
        cell = '<table:table-cell office:value-type="string" {}><text:p>{}</text:p></table:table-cell>'
        inner = (cell.format('table:number-rows-spanned="2"' * (text == "oil"), text) for text in cells)
        return f"<table:table-row>{''.join(inner)}</table:table-row>"

    rows = row("text", "label") + row("One", "oil") + row("Two") + row("Three")
    return open_document("spreadsheet", f'<table:table table:name="a">{rows}</table:table>')


MERGED = {
    "merged.xlsx": workbook(merged),
    "merged.ods": merged_ods(),
    "merged.xls": "<table><tr><th>label<th>text<tr><td rowspan=2>oil<td>One<tr><td>Two<tr><td><td>Three</table>",
}
DOUBTFUL = {
    "two texts.csv": f"question,answer\n{ENGLISH},{ENGLISH}\n",
    "empty.csv": f"text,remarks\n,{ENGLISH}\n",
    "timestamps.jsonl": lines({"id": 1, "created_at": STAMP, "updated_at": f"{STAMP}.000000Z"}),
}


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    return shelved(tmp_path_factory.mktemp("tools"), FILES | MERGED | DOUBTFUL | {"figures.xlsx": workbook(figures)})


@pytest.mark.parametrize("name", FILES)
def test_the_text_the_date_and_the_labels_are_found(shelf, name):
    labels = ("ports", "silt") if name in LABELLED else None
    records = shelf[0][name]
    assert shelf[1][name] == []
    assert [(r.document.text, r.document.date, r.labels) for r in records] == [(text, DAY, labels) for text in TEXTS]
    assert records[0].document.id != records[1].document.id


@pytest.mark.parametrize("name", MERGED)
def test_a_merged_label_is_on_all_its_rows(shelf, name):
    assert [(r.document.text, r.labels) for r in shelf[0][name]] == [
        ("One", ("oil",)),
        ("Two", ("oil",)),
        ("Three", None),
    ]


def test_a_hidden_sheet_and_comments_are_named(shelf):
    assert [Path(problem.path).name for problem in shelf[1]["merged.xlsx"]] == ["merged.xlsx", "merged.xlsx!Old"]


@pytest.mark.parametrize("name", DOUBTFUL)
def test_a_doubtful_text_column_is_asked_about(shelf, name):
    assert (shelf[0][name], [problem.cause for problem in shelf[1][name]]) == ([], ["ambiguous"])


def test_a_workbook_of_figures_is_one_document(shelf):
    (record,) = shelf[0]["figures.xlsx"]
    assert record.document.text.count("Net other trading income in zone 49\t73.5\t343") == 2


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("data.remark", "tags.name"),
        ("remark", "$.tags[0].name"),
        ("items.data.remark", "items.tags"),
        ("Data.Remark", "tags"),
    ],
)
def test_a_column_can_be_named_by_its_path(tmp_path, text, label):
    items = [{"text": ENGLISH, "data": {"remark": "Silt", "id": 5}, "tags": [{"name": "ports"}]}]
    path = write(tmp_path / "a.json", orjson.dumps({"items": items, "others": [{"text": ENGLISH * 9}]}))
    (record,), problems = read(path, columns=Columns(text=text, label=label))
    assert (record.document.text, record.labels, record.document.id[-2:], problems) == ("Silt", ("ports",), "#5", [])


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("tweets.js", "tweet.full_text"),
        ("telegram.json", "chats.list.messages.text"),
        ("label-studio.json", "data.news"),
    ],
)
def test_a_path_is_that_of_the_file_even_if_its_tool_is_known(tmp_path, name, path):
    records, problems = read(write(tmp_path / name, FILES[name]), columns=Columns(text=path))
    assert ([(r.document.text, r.document.date) for r in records], problems) == ([(text, DAY) for text in TEXTS], [])


@pytest.mark.parametrize("columns", [Columns(text="data.text"), Columns(title="data.title"), Columns(date="x.y")])
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_a_path_that_leads_nowhere_is_never_ignored(tmp_path, name, columns):
    row = {"text": ENGLISH, "data": {"remark": "Silt"}}
    records, (problem,) = read(write(tmp_path / name, lines([row] if name == "a.json" else row)), columns=columns)
    assert (records, problem.cause, "data.remark" in problem.message) == ([], "ambiguous", True)


@pytest.mark.parametrize(
    ("spelled", "month"),
    [(spelled, 1) for spelled in ("2022", 2022, "2022年", "2022//")]
    + [(spelled, 6) for spelled in ("2022-06", "2022/6", "2022.06", "2022年6月", "2022/06//", "June 2022", "06/2022")]
    + [(spelled, 6) for spelled in ("2022 Jun-Jul", "2022 Summer", "JUN-JUL 2022")],
)
def test_a_year_or_a_month_alone_is_its_first_day(spelled, month):
    assert parse_date(spelled) == datetime(2022, month, 1)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"text": "One"}\n{"text": "LONG"}\n{"text": "Two"}\n'),
        ("a.csv", "id,text\n1,One\n2,LONG\n3,Two\n"),
        ("a.csv", 'id,text\n1,One\n2,"LONG\n4,""Inside""\n"\n3,Two\n'),
        ("a.csv", 'id,text\n1,One\n2,"' + "4,Inside\n" * 200 + '"\n3,Two\n'),
    ],
    ids=["json line", "csv line", "in quotes", "many lines"],
)
def test_a_row_over_the_limit_costs_only_itself(tmp_path, monkeypatch, name, content):
    monkeypatch.setattr(limits, "TEXT_BYTES", 1000)
    path = write(tmp_path / name, content.replace("LONG", "silt " * 700))
    records, (problem,) = read(path)
    assert ([record.document.text for record in records], problem.cause) == (["One", "Two"], "too large")
    in_shares = [result for share in shares([path], 500) for result in read_share(share)]
    assert [record for batch in in_shares if isinstance(batch, list) for record in batch] == records


def test_labels_that_differ_only_in_form_or_width_are_one_topic(tmp_path, project):
    project.files.learn(write(tmp_path / "a.csv", "text,label\nOne,caf\u00e9\nTwo,cafe\u0301\nThree,5G\n"))
    project.files.learn(write(tmp_path / "b.csv", "text,label\nFour,５Ｇ\n"))
    assert sorted(topic.name for topic in project.topics) == ["5G", "caf\u00e9"]
