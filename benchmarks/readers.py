"""How fast and how right the readers are, and how quickly a watched folder is read.

python -m benchmarks.readers speed             each reader, on made-up articles of 300 words
python -m benchmarks.readers folder [FILES]    a drop of many small files, then single drops
python -m benchmarks.readers files FOLDER      real files in FOLDER/<kind>/, against FOLDER/<kind>/expected/
"""

import csv
import gzip
import io
import json
import os
import random
import re
import statistics
import sys
import threading
import time
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import docx
import xlsxwriter

from tdt_app import Project
from tdt_app.sources import Problem, read_paths
from tdt_app.sources.readers.common.markup import html_text
from tests.support.source_support import book, lines, message, open_document, page, pdf, rss, slides, write, zipped

TOKEN = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+")


def articles(count: int, words: int = 300) -> list[str]:
    chance = random.Random(0)
    vocabulary = ["".join(chance.choices("etaoinshrdlucmfw", k=chance.randint(2, 9))) for _ in range(5000)]
    return [" ".join(chance.choices(vocabulary, k=words)) + "." for _ in range(count)]


def rows(texts: list[str]) -> list[dict]:
    return [{"id": n, "title": text[:40], "text": text, "date": "2026-03-02T09:30:00"} for n, text in enumerate(texts)]


def as_csv(texts: list[str]) -> str:
    out = io.StringIO()
    writer = csv.DictWriter(out, ["id", "title", "text", "date"])
    writer.writeheader()
    writer.writerows(rows(texts))
    return out.getvalue()


def as_xlsx(texts: list[str]) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate([["id", "title", "text", "date"], *(row.values() for row in rows(texts))]):
            sheet.write_row(number, 0, row)
    return out.getvalue()


def as_docx(text: str) -> bytes:
    out, document = io.BytesIO(), docx.Document()
    document.add_paragraph(text)
    document.save(out)
    return out.getvalue()


def speed(scratch: Path) -> None:
    texts = articles(20_000)
    collections = {
        "short.jsonl": lambda: lines(*rows(articles(200_000, 15))),
        "jsonl": lambda: lines(*rows(texts)),
        "jsonl.gz": lambda: gzip.compress(lines(*rows(texts)), 1),
        "json": lambda: lines(rows(texts)),
        "csv": lambda: as_csv(texts),
        "xlsx": lambda: as_xlsx(texts),
        "mbox": lambda: "".join(message(number, text) for number, text in enumerate(texts[:5000])),
        "rss": lambda: rss(*({"title": text[:40], "description": text} for text in texts[:3000])),
        "zip": lambda: zipped({f"{number}.txt": text for number, text in enumerate(texts[:5000])}),
    }
    singles = {
        "txt": str,
        "md": lambda text: f"# Title\n\n{text}",
        "html": page,
        "eml": lambda text: message(0, text),
        "pdf": pdf,
        "docx": as_docx,
        "odt": lambda text: open_document("text", f"<text:p>{text}</text:p>"),
        "rtf": lambda text: f"{{\\rtf1 {text}}}",
        "epub": book,
        "pptx": slides,
    }
    for name, make in collections.items():
        report_speed(name, write(scratch / f"all.{name}", make()))
    for name, make_one in singles.items():
        content = make_one(texts[0])
        for number in range(1000):
            write(scratch / name / f"{number}.{name}", content)
        report_speed(name, scratch / name)


def processor_seconds() -> float:
    """With those of the parsers that have ended, which Windows does not count."""
    return sum(os.times()[:4])


def report_speed(name: str, path: Path) -> None:
    began = processor_seconds()
    count = 0
    for batch in read_paths([path]):
        assert not isinstance(batch, Problem), batch
        count += len(batch)
    print(f"{name:12} {count / (processor_seconds() - began):>9,.0f} documents a processor-second", flush=True)


def folder(scratch: Path, count: int) -> None:
    inbox, ids, changed = scratch / "inbox", [], threading.Condition()
    inbox.mkdir()

    def note(update) -> None:
        with changed:
            ids.extend(decision.id for decision in update.decisions)
            changed.notify()

    def drop(files: dict[str, str | bytes]) -> float:
        expected, began = len(ids) + len(files), time.perf_counter()
        for name, content in files.items():
            write(inbox / name, content)
        with changed:
            assert changed.wait_for(lambda: len(ids) >= expected, 600)
        return time.perf_counter() - began

    with Project.open(scratch / "desk.tdt") as project:
        project.sources.add(inbox)
        project.sources.start(note)
        drop({"first.txt": "Loads the compiled code."})
        for name, make in {"txt": str, "pdf": pdf, "html": page}.items():
            delays = [drop({f"one-{n}.{name}": make(text)}) for n, text in enumerate(articles(5))]
            print(f"one {name}: the first after {delays[0]:.2f} s, the median after {statistics.median(delays):.2f} s")
        before = len(ids)
        seconds = drop({f"{number}.txt": text for number, text in enumerate(articles(count, 60))})
        time.sleep(2)
        print(f"{count:,} files: {seconds:.1f} s; {len(ids) - before:,} arrived, {len(ids) - len(set(ids))} twice")


def expected_text(path: Path) -> str | None:
    for name in (f"{path.name}.txt", *(path.stem + suffix for suffix in (".txt", ".md", ".html", ".json"))):
        if (expected := path.parent / "expected" / name).exists():
            text = expected.read_text(encoding="utf-8", errors="replace")
            if name.endswith(".json"):
                return json.loads(text).get("articleBody")
            return html_text(text) if name.endswith(".html") else text
    return None


def token_f1(found: str, expected: str) -> float:
    one, other = (Counter(TOKEN.findall(text.lower())) for text in (found, expected))
    return 2 * (one & other).total() / (one.total() + other.total())


def files(root: Path) -> None:
    paths = [path.resolve() for path in sorted(root.glob("*/*")) if path.is_file() and path.suffix != ".opml"]
    found, scores = defaultdict(list), defaultdict(list)
    for batch in read_paths(paths):
        if isinstance(batch, Problem):
            print(f"{batch.cause:14} {Path(batch.path).name}")
            continue
        for document in (record.document for record in batch):
            # The expected text of a web page is the article without its headline.
            found[document.source] += [document.text] + [document.title] * (not document.source.endswith(".html"))
    for path in paths:
        if expected := expected_text(path):
            scores[path.parent.name].append(token_f1("\n".join(found.get(str(path), ())), expected))
    print(f"{len(found)} of {len(paths)} files read")
    for kind, values in (scores | {"all": [score for kept in scores.values() for score in kept]}).items():
        print(f"{kind:14} {len(values):3} files  token F1 {statistics.mean(values):.3f}")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        match sys.argv[1:]:
            case ["speed"]:
                speed(Path(temporary))
            case ["folder", *number]:
                folder(Path(temporary), int(number[0]) if number else 10_000)
            case ["files", root]:
                files(Path(root))
            case _:
                sys.exit(__doc__)
