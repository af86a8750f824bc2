"""Each limit at its real size, in a process with capped memory and processor time. TDT_SLOW=1 adds the slow cases."""

import gzip
import os
import struct
import subprocess
import sys
import tarfile
import zlib

import orjson
import pytest
from commands import rows, run
from source_support import ENGLISH, lines, message, write, zipped

from tdt_app import Document
from tdt_app.errors import InputError
from tdt_app.project.files import output
from tdt_app.sources import limits
from tdt_app.sources.limits import ARCHIVE_MEMBERS, FILE_BYTES, MB, TEXT_BYTES
from tdt_app.sources.parsing.pool import ParseJob, Parsers
from tdt_app.sources.records import Origin

slow = pytest.mark.skipif(not os.environ.get("TDT_SLOW"), reason="set TDT_SLOW=1")
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")

CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv[2]),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (int(sys.argv[3]),) * 2)
from tdt_app.sources import Problem, read_paths
results = [found.message if isinstance(found, Problem) else len(found) for found in read_paths([sys.argv[1]])]
print(json.dumps(results))
"""


def read_capped(path, megabytes, seconds):
    """How many documents were read, and the problems' messages."""
    command = [sys.executable, "-c", CAPPED, path, str(megabytes * MB), str(seconds)]
    results = orjson.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    path.unlink()
    return sum(n for n in results if isinstance(n, int)), [said for said in results if isinstance(said, str)]


def sized(size, start="", filler=f"{ENGLISH} ", end=""):
    return (start + filler * (size // len(filler) + 1))[: size - len(end)] + end


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth > 1 else {"a.txt": "Inside"})


def columns(count):
    return "text" + "".join(f",c{n}" for n in range(1, count)) + "\nCrude" + ",1" * (count - 1)


def barren(count):
    return lines({"text": "One"}) + b"x\n" * count + lines({"text": "Two"})


def zip_of(count):
    """One-letter files, put together directly because the library would take a minute."""
    about = struct.pack("<5H3L2H", 20, 0, 0, 0, 33, zlib.crc32(b"a"), 1, 1, 11, 0)
    names = [b"%07d.txt" % number for number in range(count)]
    body = b"".join(b"PK\3\4" + about + name + b"a" for name in names)
    places = (struct.pack("<10xL", number * len(body) // count) + name for number, name in enumerate(names))
    listing = b"".join(b"PK\1\2\x14\0" + about + place for place in places)
    end = struct.pack("<4sQ2H8x4Q", b"PK\6\6", 44, 45, 45, count, count, len(listing), len(body))
    end += struct.pack("<4sLQL", b"PK\6\7", 0, len(body) + len(listing), 1) + b"PK\5\6\0\0\0\0" + b"\xff" * 12 + b"\0\0"
    return body + listing + end


def cases(table, *marks):
    return [pytest.param(name, *rest, id=name, marks=marks) for name, rest in table.items()]


PAST = {
    "a.txt": (lambda: sized(TEXT_BYTES + 1), "32 MB"),
    "a.md": (lambda: sized(TEXT_BYTES + 1), "32 MB"),
    "a.html": (lambda: sized(TEXT_BYTES + 1, "<html>"), "32 MB"),
    "line.jsonl": (lambda: sized(TEXT_BYTES + 1, '{"text": "', end='"}'), "32 MB"),
    "line.csv": (lambda: "id,text\n" + sized(TEXT_BYTES + 1, "1,"), "32 MB"),
    "cell.csv": (lambda: 'id,text\n1,"' + sized(TEXT_BYTES + 1, filler=f"{ENGLISH}\n") + '"', "1 (line 2)"),
    "a.pdf": (lambda: b"%PDF-".ljust(FILE_BYTES + 1), "256 MB"),
    "a.json": (lambda: b"[".ljust(FILE_BYTES + 1), "256 MB"),
    "wide.csv": (lambda: columns(limits.TABLE_COLUMNS + 1), "16384 columns"),
    "barren.jsonl": (lambda: barren(limits.BARREN_LINES + 1).partition(b"\n")[2], "100000 lines"),
    "nested.zip": (lambda: nested(limits.ARCHIVE_DEPTH + 1), "6 deep"),
    "swelling.zip": (lambda: zipped({f"{n}.txt": " " * MB for n in range(65)}), "more than 64 MB"),
    "swelling.jsonl.gz": (lambda: gzip.compress(b" " * MB + b"\n") * 400, "unpacks to more than"),
    "many.zip": (lambda: zip_of(ARCHIVE_MEMBERS + 1), "1,000,000 files"),
    "many.tar.gz": (lambda: gzip.compress(tarfile.TarInfo("a.txt").tobuf() * 1001, 1) * 1000, "1,000,000 files"),
}
PAST_SLOWLY = {
    "a.mbox": (lambda: message(1, sized(FILE_BYTES, filler=f"{ENGLISH}\n")), "256 MB"),
}
AT = {
    "a.txt": (lambda: sized(TEXT_BYTES), 1),
    "line.jsonl": (lambda: sized(TEXT_BYTES - 1, '{"text": "', end='"}'), 1),
    "line.csv": (lambda: "id,text\n" + sized(TEXT_BYTES - 1, "1,"), 1),
    "wide.csv": (lambda: columns(limits.TABLE_COLUMNS), 1),
    "barren.jsonl": (lambda: barren(limits.BARREN_LINES).replace(b"x\n", b"\n"), 2),
    "nested.zip": (lambda: nested(limits.ARCHIVE_DEPTH), 1),
    "swelling.zip": (lambda: zipped({f"{n}.txt": "a".ljust(MB) for n in range(64)}), 64),
    "deep.zip": (lambda: zipped({"a/" * 30_000 + "a.txt": "Inside"}), 1),
}
AT_SLOWLY = {
    "a.md": (lambda: sized(TEXT_BYTES, filler=f"{ENGLISH * 9}\n\n"), 1),
    "a.html": (lambda: sized(TEXT_BYTES, "<html><article>", f"<p>{ENGLISH * 9}</p>"), 1),
    "a.json": (lambda: orjson.dumps([{"text": sized(2048 - 13)}] * (FILE_BYTES // 2048)), FILE_BYTES // 2048),
    "a.eml": (lambda: sized(FILE_BYTES, "Subject: a\nContent-Type: image/png\n\n", "QUJD" * 19 + "\n"), 1),
    "many.zip": (lambda: zip_of(ARCHIVE_MEMBERS), ARCHIVE_MEMBERS),
}


@linux
@pytest.mark.parametrize(("name", "content", "said"), cases(PAST) + cases(PAST_SLOWLY, slow))
def test_just_past_a_limit_the_file_is_refused(tmp_path, name, content, said):
    count, (problem,) = read_capped(write(tmp_path / name, content()), 1024, 15 if name in PAST else 90)
    assert (count, said in problem) == (0, True), problem


@linux
@pytest.mark.parametrize(("name", "content", "count"), cases(AT) + cases(AT_SLOWLY, slow))
def test_at_a_limit_the_file_is_read(tmp_path, name, content, count):
    caps = (1024, 15) if name in AT else (4096, 240)
    assert read_capped(write(tmp_path / name, content()), *caps) == (count, [])


@pytest.mark.parametrize("depth", [limits.JSON_DEPTH + 1, 1000, 100_000])
def test_json_that_is_nested_too_deeply_stops_no_other_file(taught, tmp_path, depth):
    for name, levels in (("a.json", depth), ("b.json", limits.JSON_DEPTH)):
        write(tmp_path / "in" / name, '{"text": "Crude", "x": ' + "[" * (levels - 1) + "]" * (levels - 1) + "}")
    taught.close()
    for command in ("filter", "add"):
        said = run(command, taught.path, tmp_path / "in", status=1).stderr
        assert ("a.json: It is too large or too deeply nested" in said, " 1 document" in said) == (True, True)
    assert rows(run("export", taught.path))[-1]["id"].endswith("b.json")


def test_the_limits_on_topics(empty, tmp_path):
    empty.add([Document("Crude fell", id="a")])
    empty.topics.create("x" * 500)
    for names in (["y" * 501], [f"topic {number}" for number in range(5000)]):
        with pytest.raises(InputError, match=r"500|5,000"):
            empty.label({"a": names})
    assert len(list(empty.topics)) == 1
    corpus = write(tmp_path / "a.jsonl", lines(*({"text": f"Item {n}", "label": f"t{n // 3}"} for n in range(1503))))
    assert "500" in run("evaluate", corpus, status=1).stderr


@slow
def test_one_row_more_than_a_sheet_holds_is_refused(tmp_path):
    with pytest.raises(InputError, match="more than a spreadsheet can hold"):
        output.write([lines({"id": "a"}) * 1_048_576], tmp_path / "a.xlsx")
    assert list(tmp_path.iterdir()) == []


class Calling:
    """Unpickles as a function with this body, to stand in for a parser in a child."""

    def __init__(self, source):
        self.source = source

    def __reduce__(self):
        return eval, (f"lambda *_: {self.source}",)


def parsed(*sources, data=b""):
    """What a child makes of each stand-in, after which it must still read a text."""
    jobs = [ParseJob("text", Origin("a", ""), data, Calling(source)) for source in sources]
    with Parsers(1) as parsers:
        *results, (record,) = parsers.resolve([*jobs, ParseJob("text", Origin("b", ""), b"Some text")])
    assert record.document.text == "Some text"
    return results


def test_a_parser_that_crashes_or_chatters_costs_only_its_file():
    (crashed,) = parsed("__import__('os')._exit(3)", "print('noise', flush=True) or []")
    assert crashed.cause == "damaged"


def test_a_signal_to_stop_is_left_to_the_parent():
    assert parsed("__import__('signal').raise_signal(15) or ['finished']") == ["finished"]


@pytest.mark.parametrize("seconds", [0.2, pytest.param(limits.PARSER_SECONDS, marks=slow)])
def test_a_parser_that_hangs_is_stopped(monkeypatch, seconds):
    monkeypatch.setattr(limits, "PARSER_SECONDS", seconds)
    monkeypatch.setattr(limits, "PARSER_SECONDS_PER_MB", 100 * MB)  # Each byte of the text that follows earns 100 s.
    (hung,) = parsed("__import__('time').sleep(1000)")
    assert (hung.cause, f"{round(seconds)} seconds" in hung.message) == ("too large", True)


@linux
def test_a_parser_has_so_much_memory_and_no_more():
    # These bytes are never touched, so they cost only addresses.
    enough, too_much = limits.PARSER_MEMORY * 3 // 4, limits.PARSER_MEMORY + 1
    granted, refused = parsed(f"[len(bytes({enough}))]", f"[len(bytes({too_much}))]")
    assert (granted, refused.cause) == (enough, "too large")


@linux
@slow
def test_a_real_parser_that_runs_out_of_memory_is_refused(tmp_path):
    path = write(tmp_path / "a.eml", sized(FILE_BYTES, "Subject: a\n\n", "a\n"))
    assert read_capped(path, 8192, 240) == (0, ["It is too large or too deeply nested to be read."])
