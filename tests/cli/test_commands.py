import io
import os
import subprocess
import sys

import pytest
from commands import rows, run, run_process, write_lines
from news import article, articles

from tdt_app.choices import DOCUMENT_STATES


@pytest.fixture
def learned(tmp_path):
    for subject in ("oil", "医疗"):
        (tmp_path / "examples" / subject).mkdir(parents=True)
        for number in range(8):
            (tmp_path / "examples" / subject / f"{number}.txt").write_text(article(subject, number).text, "utf-8")
    assert "16 of them labelled" in run("learn", tmp_path / "desk.tdt", tmp_path / "examples").stderr
    return tmp_path / "desk.tdt"


@pytest.fixture
def archive(tmp_path):
    return write_lines(tmp_path / "archive.jsonl", articles(1, start=90))


def test_learn_from_folders_then_filter(learned, archive):
    assert [row["topics"] for row in rows(run("filter", learned, archive))] == [["oil"], [], ["医疗"], []]
    assert rows(run("status", learned))[0]["documents"] == 16


def examples(project):
    return {topic["name"]: topic["examples"] for topic in rows(run("status", project))[0]["topics"]}


@pytest.mark.parametrize(
    ("files", "given"),
    [
        ("train/oil/1.txt train/oil/2.txt train/oil/old/3.txt train/grain/4.txt train/README", "train/*"),
        ("train/oil/1.txt train/oil/2.txt train/README test/oil/3.txt test/grain/4.txt", "t*"),
        ("train/oil/1.txt train/oil/2.txt train/oil/3.txt train/grain/4.txt to-read/5.txt", "t*"),
    ],
)
def test_topics_are_the_folders_that_hold_the_documents(tmp_path, files, given):
    for name in files.split():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"The text of {name}")
    run("learn", tmp_path / "desk.tdt", *tmp_path.glob(given))
    assert examples(tmp_path / "desk.tdt") == {"oil": 3, "grain": 1}


def test_a_retried_file_keeps_the_topic_of_the_folder_that_was_given(tmp_path):
    for topic, content in {"oil": b"Crude fell", "grain": bytes(4)}.items():
        (tmp_path / topic).mkdir()
        (tmp_path / topic / "1.txt").write_bytes(content)
    run("learn", tmp_path / "desk.tdt", tmp_path / "oil", tmp_path / "grain", status=1)
    (tmp_path / "grain" / "1.txt").write_text("Wheat rose")
    run("sources", tmp_path / "desk.tdt", "--retry")
    assert examples(tmp_path / "desk.tdt") == {"oil": 1, "grain": 1}


def test_every_state_that_is_offered_can_be_searched(learned):
    found = {state: len(rows(run("search", learned, "--state", state))) for state in DOCUMENT_STATES}
    assert {state for state, count in found.items() if count} == {"all", "routed", "unread", "labelled"}


def test_a_table_shows_a_long_id_whole(learned, monkeypatch):
    monkeypatch.setattr("tdt_app.cli.options._is_piped", lambda: False)
    monkeypatch.setenv("COLUMNS", "60")
    header, *shown = run("search", learned, "--topic", "oil", "--limit", 1).stdout.splitlines()
    assert "".join(line[header.index("Id") :].strip() for line in shown) == str(learned.parent / "examples/oil/7.txt")


def test_an_unknown_id_says_where_to_find_one(learned):
    assert "tdt search" in run("label", learned, "s001", "oil", status=1).stderr


def test_results_may_go_to_a_text_stream(taught, tmp_path):
    binary, text = io.BytesIO(), io.StringIO()
    with (tmp_path / "all.jsonl").open("w", encoding="cp1252") as file:
        for stream in (binary, text, file):
            taught.files.export(stream)
    assert not binary.getvalue().isascii()
    assert binary.getvalue() == text.getvalue().encode() == (tmp_path / "all.jsonl").read_bytes()


def test_learn_reads_one_topic_in_any_letter_case(tmp_path):
    (tmp_path / "a.csv").write_text("Text;Category\ncrude rose;Oil\ncrude fell;OIL\na late goal;Sport\nunlabelled;\n")
    run("learn", tmp_path / "desk.tdt", tmp_path / "a.csv")
    topics = rows(run("status", tmp_path / "desk.tdt"))[0]["topics"]
    assert [(t["name"], t["examples"], t["counterexamples"]) for t in topics] == [("Oil", 2, 1), ("Sport", 1, 2)]


def test_add_search_label_undo_export(learned, archive):
    run("add", learned, archive)
    assert "0 new" in run("add", learned, archive).stderr
    (found,) = rows(run("search", learned, "album OR guitar OR band OR piano", "-crude"))
    run("label", learned, found["id"], "music", "--no", "oil")
    (row,) = rows(run("export", learned, "--topic", "music"))
    assert (row["labels"], row["not_relevant"], row["topics"]) == (["music"], ["oil"], ["music"])
    run("label", learned, "--undo")
    assert rows(run("export", learned))[-1]["labels"] is None


def test_topics_and_the_method_from_the_command_line(learned, archive):
    run("topic", learned, "sport", "--always", "goal", "--always", "league", "--always", "cup")
    run("topic", learned, "oil", "--rename", "energy")
    assert run("method", learned, "--filter", "svm").stdout == "reducer none, filter svm\n"
    assert [row["topics"] for row in rows(run("filter", learned, archive))][:2] == [["energy"], ["sport"]]
    assert "no method named" in run("method", learned, "--filter", "magic", status=1).stderr


def test_a_bad_file_is_named_and_stops_no_other(learned, archive, tmp_path):
    result = run("filter", learned, tmp_path / "absent.txt", archive, status=1)
    assert "absent.txt: There is no such file" in result.stderr
    assert len(rows(result)) == 4


@pytest.mark.parametrize(
    "command", [["status"], ["export"], ["search"], ["check"], ["filter", "."], ["label", "--undo"]]
)
def test_reading_a_missing_project_fails_and_creates_nothing(tmp_path, command):
    assert "no project" in run(command[0], tmp_path / "absent.tdt", *command[1:], status=1).stderr
    assert list(tmp_path.iterdir()) == []


def test_filter_needs_a_taught_topic_and_learn_needs_labels(tmp_path, archive):
    assert "no labels" in run("learn", tmp_path / "desk.tdt", archive, status=1).stderr
    assert "no taught topic" in run("filter", tmp_path / "desk.tdt", archive, status=1).stderr


@pytest.mark.parametrize(
    "arguments", [["stauts"], ["add"], ["export", "a.tdt", "-o", "a.doc"], ["label", "a.tdt", "id"]]
)
def test_bad_usage_exits_with_2(arguments):
    assert "Usage" in run(*arguments, status=2).stderr


def test_output_is_utf8_on_a_console_that_is_not(learned, archive):
    result = run_process("filter", learned, archive, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert rows(result)[2]["topics"] == ["医疗"]


@pytest.mark.parametrize(
    ("arguments", "unwanted"), [("--help", "numpy PySide6 rich"), ("filter {0} {1}", "PySide6 sklearn matplotlib")]
)
def test_commands_load_only_what_they_need(learned, archive, arguments, unwanted):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "tdt_app",
        *(a.format(learned, archive) for a in arguments.split()),
    ]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "click" in loaded
    assert set(unwanted.split()).isdisjoint(loaded)


def test_filtering_by_a_classical_method_loads_no_scikit_learn(learned, archive):
    run("method", learned, "--filter", "knn", "--reducer", "ica")
    command = [sys.executable, "-X", "importtime", "-m", "tdt_app", "filter", learned, archive]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "tdt_app.engine.routing.classical.router" in loaded and "sklearn" not in loaded


def test_topics_and_files_are_found_as_people_type_them(learned, monkeypatch):
    monkeypatch.chdir(learned.parent)
    run("label", learned, "examples/医疗/0.txt", "OIL")
    run("topic", learned, " Oil ", "--lean", "0.2")
    assert [(t["name"], t["examples"]) for t in rows(run("status", learned))[0]["topics"]] == [("oil", 9), ("医疗", 8)]
    assert len(rows(run("search", learned, "--topic", "Oil", "--since", "2020/1/2", "--until", "9999-12-31"))) == 9
    assert "Created the topic “oli”" in run("label", learned, "examples/oil/0.txt", "oli").stderr


def test_an_excluded_word_is_no_option(learned):
    assert len(rows(run("search", learned, "-wheat"))) == 16
    assert "Usage" in run("search", learned, "-h").stdout


def test_slips_change_nothing(learned, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for slip in (["add", ""], ["watch", "", "--once"], ["search", "--topc", "oil"], ["label", "x", "a", "--no", "A"]):
        run(slip[0], learned, *slip[1:], status=2)
    run("topic", "other.tdt", "oil", "--delete", status=1)
    assert not (tmp_path / "other.tdt").exists()
    assert "Error" in run("copy", learned, "examples/oil/0.txt/inside", status=1).stderr
