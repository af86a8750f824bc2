import hashlib
import json

import docx
import pypdfium2
import pytest
from click.testing import CliRunner
from newsroom import stream

from tdt_app import Project
from tdt_app.cli.group import tdt
from tdt_app.errors import InputError
from tdt_app.project.review import start_archive


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    """Sixty files, a copy of one and a broken one. Ada reads thirty by rank, and Wen ten at random."""
    home = tmp_path_factory.mktemp("home")
    (folder := home / "boxes").mkdir()
    for document in stream(60):
        (folder / f"{document.id}.txt").write_text(document.text)
    (folder / "sport-again.txt").write_text(stream(60)[2].text)
    (folder / "torn.docx").write_bytes(b"PK\x03\x04 torn")
    start_archive(path := home / "archive.tdt", "oil <i>", "crude, barrel, 原油")
    for author, aim, count in (("Ada", "find", 30), ("Wen", "prove", 10)):
        with Project.open(path, author=author) as project:
            if aim == "find":
                project.files.add([folder])
                project.review.set_criteria("oil <i>", "Crude only.\x01\n不含食用油。")
            else:
                project.review.prove("oil <i>")
            for turn in range(count):
                (question,) = project.review.queue("oil <i>", aim, 1)
                reason = ("", "Off topic", "off  TOPIC")[turn % 3]
                project.review.answer(question, "/oil-0-" in question.id, reason=reason)
    return path


def test_the_record_adds_up_and_its_manifest_matches_the_copies(reviewed, tmp_path):
    arguments = ["record", reviewed, "oil <i>", "-o", tmp_path / "r.json", "--copy", tmp_path / "copies"]
    assert CliRunner().invoke(tdt, list(map(str, arguments))).exit_code == 0
    record = json.loads((tmp_path / "r.json").read_text("utf-8"))
    flow = record["flow"]
    assert (record["searched"], list(record["unreadable"])) == ({"boxes": 61}, ["boxes/torn.docx"])
    assert (flow["documents"], flow["distinct"], flow["screened"], flow["at_random"]) == (61, 60, 40, 10)
    assert set(flow["excluded"]) == {"", "Off topic"} and sum(flow["excluded"].values()) == 40 - flow["included"]
    assert (len(record["gain_curve"]), record["gain_curve"][-1]) == (41, flow["included"])
    assert [each["name"] for each in record["reviewers"]] == ["Ada", "Wen"]
    assert {each["judged_by"][0] for each in record["judged"] if each["id"] in record["sample"]} == {"Wen"}
    assert (record["proof"]["read"], record["proof"]["unreadable"]) == (10, 1)
    copies = {p.relative_to(tmp_path / "copies").as_posix(): p for p in (tmp_path / "copies").rglob("*.txt")}
    assert len(copies) == flow["included"] >= 10
    digests = {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in copies.items()}
    assert {each["file"]: each["sha256"] for each in record["manifest"]} == digests


@pytest.mark.parametrize("name", ["r.pdf", "r.DOCX"])
def test_the_pages_say_the_same_and_show_no_private_path(reviewed, tmp_path, name):
    with Project.open(reviewed, readonly=True) as project:
        record = project.review.write_record("oil <i>", tmp_path / name, copy_to=tmp_path / "copies")
        with pytest.raises(InputError, match="must end in"):
            project.review.write_record("oil <i>", tmp_path / "r.txt")
    if name == "r.pdf":
        text = " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tmp_path / name))
    else:
        text = " ".join(paragraph.text for paragraph in docx.Document(tmp_path / name).paragraphs)
    text = " ".join(text.split())
    bound = f"at least {int(record.proof.bound * 100 + 1e-9)}%"
    for said in ("oil <i>", "Crude only.", "crude, barrel", "boxes/torn.docx", "Wen: 10", bound, "Off topic"):
        assert said in text
    assert record.manifest[0].sha256 in text and str(reviewed.parent) not in text
