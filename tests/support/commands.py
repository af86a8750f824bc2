"""Running `tdt` as a user does."""

import json
import subprocess
import sys

from click.testing import CliRunner

from tdt_app.cli import tdt

TDT = [sys.executable, "-m", "tdt_app"]


def run(*arguments, status=0):
    """In this process, which is quick."""
    result = CliRunner().invoke(tdt, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def run_process(*arguments, **options):
    return subprocess.run([*TDT, *map(str, arguments)], capture_output=True, **options)


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def write_lines(path, documents):
    lines = (json.dumps({"id": d.id, "title": d.title, "text": d.text}) + "\n" for d in documents)
    path.write_text("".join(lines))
    return path
