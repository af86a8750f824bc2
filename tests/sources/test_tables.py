"""Tables and JSON, as people save them."""

import pickle
from datetime import UTC, datetime, timedelta, timezone

import pytest
from source_support import CHINESE, ENGLISH, lines, read, stored, write

from tdt_app import Document, Project
from tdt_app.sources import Columns, read_share, shares
from tdt_app.sources.dates import parse_date

CLEAN = """id,title,text,date,label,desk
1,Port,"Cranes, tugs",2026-03-14,ships,north
2,Wells,Crude fell,2026-03-02,oil,south
"""
SPELLINGS = {
    "semicolons": CLEAN.replace(",", ";").replace("s; t", "s, t"),
    "tabs": CLEAN.replace(",", "\t").replace("s\t t", "s, t"),
    "excel hint": "sep=;\n" + CLEAN.replace(",", ";").replace("s; t", "s, t"),
    "capitals": CLEAN.replace("id,title,text,date,label", "ID, Headline ,Full Text,Published_At,CATEGORY"),
    "chinese names": CLEAN.replace("id,title,text,date,label", "编号,标题,正文,发布时间,类别").encode("gbk"),
    "title above": "Harbour desk, March\n\n,,,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,,,\n"),
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.encode("utf-16"),
    "day first": CLEAN.replace("2026-03-14", "14/03/2026").replace("2026-03-02", "02/03/2026"),
    "month first": CLEAN.replace("2026-03-14", "3/14/26").replace("2026-03-02", "3/2/26"),
    "total row": CLEAN + "Total,,,,,2\n",
    "joined": CLEAN.replace("\n2,", "\n" + CLEAN.partition("\n")[0] + "\n2,"),
}


def fields(records):
    return [
        (r.document.id.rpartition("#")[2], r.document.title, r.document.text, r.document.date, r.labels)
        for r in records
    ]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, spelling):
    records, problems = read(write(tmp_path / "t.CSV", SPELLINGS[spelling]))
    assert problems == []
    assert fields(records) == [
        ("1", "Port", "Cranes, tugs", datetime(2026, 3, 14), ("ships",)),
        ("2", "Wells", "Crude fell", datetime(2026, 3, 2), ("oil",)),
    ]
    assert records[0].document.meta == {"original_id": "1", "desk": "north"}


@pytest.mark.parametrize(
    ("spelled", "meant"),
    [
        ("2026-03-02T09:30:00Z", datetime(2026, 3, 2, 9, 30, tzinfo=UTC)),
        ("2026年3月2日 下午3:05", datetime(2026, 3, 2, 15, 5)),
        ("2026/3/2 9:30 PM", datetime(2026, 3, 2, 21, 30)),
        ("Mon, 02 Mar 2026 09:30:00 +0800", datetime(2026, 3, 2, 9, 30, tzinfo=timezone(timedelta(hours=8)))),
        ("March 2, 2026", datetime(2026, 3, 2)),
        ("2-Mar-26", datetime(2026, 3, 2)),
        ("20260302", datetime(2026, 3, 2)),
        (46083, datetime(2026, 3, 2)),
        ("1772443800", datetime(2026, 3, 2, 9, 30, tzinfo=UTC)),
        (1772443800000, datetime(2026, 3, 2, 9, 30, tzinfo=UTC)),
        ("02/03/2026", None),
        ("yesterday", None),
        ("0001-01-01", None),
    ],
)
def test_dates(spelled, meant):
    assert parse_date(spelled) == meant


def test_an_ambiguous_date_column_is_asked_about(tmp_path):
    path = write(tmp_path / "t.csv", "text,date\nOne,01/02/2026\nTwo,03/04/2026\n")
    records, (problem,) = read(path)
    assert (records, problem.cause) == ([], "ambiguous")
    assert "01/02/2026" in problem.message
    assert [r.document.date.month for r in read(path, columns=Columns(date_order="dmy"))[0]] == [2, 4]
    assert [r.document.date.month for r in read(path, columns=Columns(date_order="mdy"))[0]] == [1, 3]


def test_one_late_row_settles_the_whole_column(tmp_path):
    rows = "".join(f"Row {n},01/02/2026\n" for n in range(2500))
    records, _ = read(write(tmp_path / "t.csv", f"text,date\n{rows}Last,25/02/2026\n"))
    assert {record.document.date.month for record in records} == {2}


def test_a_column_spelled_both_ways_is_refused(tmp_path):
    records, (problem,) = read(write(tmp_path / "t.csv", "text,date\nOne,25/02/2026\nTwo,02/25/2026\n"))
    assert (records, problem.cause) == ([], "ambiguous")


def test_what_is_no_date_is_kept(tmp_path):
    (record,), _ = read(write(tmp_path / "t.csv", "text,date\nOne,unknown\n"))
    assert (record.document.date, record.document.meta) == (None, {"original_date": "unknown"})


def test_labels(tmp_path):
    write(tmp_path / "sub" / "a.csv", "text,labels\na,\nb,oil; ships\nc,\"oil, gas\"\nd,(none)\ne,\"['x', 'y']\"\n")
    write(tmp_path / "sub" / "b.jsonl", lines({"text": "f", "labels": []}, {"text": "g", "topics": ["oil"]}))
    write(tmp_path / "sub" / "c.csv", 'text,category\nh,"Arts, Culture"\n')
    records, _ = read(tmp_path)
    expected = [None, ("oil", "ships"), ("oil", "gas"), (), ("x", "y"), (), None, ("Arts, Culture",)]
    assert [record.labels for record in records] == expected
    assert [record.document.text for record in records if record.folder] == ["g"]


def test_chosen_columns(tmp_path):
    path = write(tmp_path / "t.csv", "text,Notes,Kind,label\nshort,The real words,oil,x\n")
    (record,), _ = read(path, columns=Columns(text="notes", label="kind"))
    assert (record.document.text, record.labels) == ("The real words", ("oil",))
    assert record.document.meta == {"original_text": "short", "label": "x"}
    assert "text, Notes, Kind" in read(path, columns=Columns(text="body"))[1][0].message


def test_tables_with_no_usual_names_lose_no_row(tmp_path):
    write(
        tmp_path / "a.tsv",
        f'ham\t"{ENGLISH}\nspam\tWin a prize today, and tell all your friends!\nham\tSee you at noon.\n',
    )
    write(tmp_path / "b.csv", f"v1,v2\nham,{ENGLISH}\n")
    write(tmp_path / "c.csv", "text\nTugs, cranes and barges\nWells, pumps\n")
    assert [record.document.text[:8] for record in read(tmp_path)[0]] == [
        '"The har', "Win a pr", "See you ", "The harb", "Tugs, cr", "Wells, p"
    ]  # fmt: skip


def test_ids_are_scoped_stable_and_distinct(tmp_path):
    for name in "ab":
        write(tmp_path / f"{name}.csv", "id,text\n1,One\n")
    write(tmp_path / "c.csv", "id,text\n7,One\n7,Two\n")
    ids = [record.document.id for record in read(tmp_path)[0]]
    assert len(set(ids)) == 4
    assert ids[0] == f"{tmp_path.resolve() / 'a.csv'}#1"
    (before,), _ = read(write(tmp_path / "d.csv", "text\nOld\n"))
    assert read(write(tmp_path / "d.csv", "text\nNew\nOld\n"))[0][1] == before


def test_damage_costs_only_what_follows_or_its_line(tmp_path):
    write(tmp_path / "a.csv", 'id,text\n1,Good\n2,"Never closed\n3,Swallowed\n')
    write(tmp_path / "b.jsonl", '{"text": "First"}\n{"text": broken\n\n{"text": "Cut \\ud83d", "score": NaN}\n')
    records, problems = read(tmp_path)
    assert [record.document.text for record in records] == ["Good", "First", "Cut ?"]
    assert ["line 3" in problems[0].message, "line 2" in problems[1].message] == [True, True]


@pytest.mark.parametrize(
    "content",
    [
        '[{"text": "One"}, {"text": "Two"}]',
        '{"status": "ok", "title": "Results", "data": {"articles": [{"body": "One"}, {"body": "Two"}]}}',
        '{"a": {"text": "One"}, "b": {"text": "Two"}}',
        '["One", "Two"]',
        '{"text": "One"}\n{"text": "Two"}\n',
    ],
)
@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_shapes_of_json(tmp_path, content, name):
    if name == "a.jsonl" and content.startswith("{") and "\n" not in content:
        content = "{\n" + content[1:]
    assert [record.document.text for record in read(write(tmp_path / name, content))[0]] == ["One", "Two"]


@pytest.mark.parametrize("between", ["\r", "\r\n", ",\n", "\n\n"])
def test_what_may_come_between_json_lines(tmp_path, between):
    records, problems = read(write(tmp_path / "a.jsonl", between.join(['{"text": "One"}', '{"text": "Two"}'])))
    assert ([record.document.text for record in records], problems) == (["One", "Two"], [])


@pytest.mark.parametrize("size", [1, 37, 500, 10**6])
def test_shares_together_are_the_whole(tmp_path, size):
    rows = [
        {"text": f"第{n}条 " * (n % 5 + 1), "date": f"{n % 28 + 1}/02/2026"} for n in range(12 if size == 1 else 60)
    ]
    write(tmp_path / "a.jsonl", b"\xef\xbb\xbf" + lines(*rows, {"text": "x", "date": "28/02/2026"}).rstrip())
    write(tmp_path / "oil" / "b.txt", ENGLISH)
    sent = [pickle.loads(pickle.dumps(share)) for share in shares([tmp_path], size)]
    assert [record for share in sent for batch in read_share(share) for record in batch] == read(tmp_path)[0]
    assert (len(sent) > 1) == (size < 10**6)


@pytest.mark.parametrize("extension", ["jsonl", "csv", "xlsx"])
def test_an_export_reads_back_whole(tmp_path, project, extension):
    project.add(
        [
            Document(
                "=SUM(A1) is text", "a", "-Title", datetime(2026, 3, 2, tzinfo=UTC), "wire", meta={"desk": "north"}
            ),
            Document("harbour tugs " * 3000 + "end", "b"),
            Document(CHINESE, "c"),
            Document("Unlabelled", "d"),
        ]
    )
    project.label({"a": ["+oil, gas", "a;b"], "b": []})
    project.judge([("c", "+oil, gas", True), ("c", "a;b", False)])
    project.files.export(tmp_path / f"out.{extension}")
    with Project.open(tmp_path / "copy.tdt") as copy:
        assert copy.files.learn(tmp_path / f"out.{extension}").problems == []
        names = ("id", "title", "text", "date", "source", "meta", "labels", "relevant", "not_relevant")
        before, after = ([[row[name] for name in names] for row in stored(each)] for each in (project, copy))
    assert after == before
