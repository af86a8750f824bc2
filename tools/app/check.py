"""Use the built app as someone without Python would: python -m tools.app.check PROGRAM"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import docx
from PIL import Image, ImageDraw, ImageFont

from tdt_app.resources import RESOURCES
from tests.support import source_support as made

SAMPLE = RESOURCES / "demo" / "sample.jsonl"
PATIENCE = 900  # seconds; the first start compiles


class App:
    """It runs in `home`, with nothing on its path and none of our environment."""

    def __init__(self, program: Path, home: Path) -> None:
        self.program, self.home = program, home
        places = ("PATH", "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP")
        self.environment = dict.fromkeys(places, str(home)) | {"QT_QPA_PLATFORM": "offscreen"}
        self.environment |= {name: os.environ[name] for name in ("SYSTEMROOT", "USERNAME") if name in os.environ}

    def start(self, *words: object, **options: object) -> subprocess.Popen:
        return subprocess.Popen([self.program, *map(str, words)], cwd=self.home, env=self.environment, **options)

    def run(self, *words: object) -> str:
        with self.start(*words, stdout=subprocess.PIPE) as process:
            said = process.communicate(timeout=PATIENCE)[0].decode(errors="replace")
        assert process.returncode == 0, f"tdt {' '.join(map(str, words))} failed"
        return said


def the_demo_streams_in(app: App) -> None:
    deadline, status = time.monotonic() + PATIENCE, {"documents": 0}
    with app.start("demo") as window:
        try:
            while status["documents"] < 60:
                assert window.poll() is None and time.monotonic() < deadline, "The demo did not stream in."
                time.sleep(10)
                for project in app.home.glob("tdt-demo-*/Demo.tdt"):
                    if time.time() - project.parent.stat().st_mtime > 5:  # it has been created
                        status = json.loads(app.run("status", project, "--json"))
        finally:
            window.terminate()
    assert status["statuses"]["routed"] > 20
    assert window.returncode == 0 or os.name == "nt"  # where terminating is killing
    assert not any(log.read_text("utf-8") for log in app.home.rglob("window.log")), "The window logged an error."


def a_watched_folder_is_read(app: App) -> None:
    inbox = app.home / "inbox"
    files = {
        "a.pdf": made.pdf(made.ENGLISH),
        "b.html": made.page(made.ENGLISH * 5),
        "c.pptx": made.slides(made.ENGLISH),
        "d.epub": made.book(made.ENGLISH),
        "e.eml": made.message(1, made.ENGLISH),
        "f.md": f"# News\n\n{made.ENGLISH}",
        "g.bib": f'@article{{g, title={{M{{\\"u}}ller}}, abstract={{{made.ENGLISH}}}}}',
        "h.csv": f"text,date\n{made.ENGLISH},2 mars 2026\n",
        "i.txt": (made.TRADITIONAL * 3).encode("big5"),
    }
    for name, content in files.items():
        made.write(inbox / name, content)
    document = docx.Document()
    document.add_paragraph(made.ENGLISH)
    document.save(inbox / "j.docx")
    scan, font = Image.new("RGB", (1400, 120), "white"), ImageFont.truetype(RESOURCES / "fonts/Inter-Regular.otf", 28)
    ImageDraw.Draw(scan).text((20, 40), made.ENGLISH, "black", font)
    scan.save(inbox / "k.pdf")
    time.sleep(5)  # a file that has only just been written is left for the next visit
    app.run("watch", "watched.tdt", inbox, "--once")
    found = app.run("search", "watched.tdt", "dredgers OR 疏浚船", "--json")
    assert [path.name for path in inbox.iterdir() if path.name not in found] == []


def the_commands_work(app: App) -> None:
    shutil.copy(SAMPLE, app.home)
    assert "tdt, version" in app.run("--version")
    app.run("learn", "desk.tdt", SAMPLE.name)
    app.run("filter", "desk.tdt", SAMPLE.name, "-o", "routed.jsonl")
    assert (app.home / "routed.jsonl").read_bytes().count(b'"status":"routed"') > 50
    app.run("export", "desk.tdt", "-o", "all.xlsx")
    app.run("report", "desk.tdt", "-o", "briefing.pdf")
    app.run("report", "desk.tdt", "-o", "briefing.docx", "--language", "zh_CN")
    for command in ("stories", "names", "quality", "evaluate"):
        assert app.run(command, "desk.tdt")
    app.run("check", "desk.tdt")
    assert any(app.home.rglob("*.nbi")) or os.name == "nt", "What was compiled has not been kept."


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for check in (the_demo_streams_in, a_watched_folder_is_read, the_commands_work):
            check(App(Path(sys.argv[1]).resolve(), Path(folder)))
            print(check.__name__.replace("_", " ").capitalize() + ".", flush=True)
