"""Measure the jobs, and write the tables of README.md and docs/figures.md: python -m research.scoreboard CORPORA

Each figure is kept in figures.json, so a run may measure only some jobs or systems. The systems are `tdt`, `left-out`
(TDT with what `python -m research.routing folds` leaves in --folds) and `peer`. The two encoder peers need
sentence-transformers, and take half an hour.
"""

import argparse
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from research.corpora import fold_of
from research.scoreboard import items, tasks
from research.scoreboard.jobs import JOBS
from research.scoreboard.product import Product, open_product
from tdt_app.engine.routing.meta_model import read_meta_model

FIGURES, ROOT = Path(__file__).with_name("figures.json"), Path(__file__).parents[2]
SYSTEMS = ("tdt", "left-out", "peer")
UNROUTED = ("stories", "bilingual", "screen")  # these do not use the meta-model, so its folds leave nothing out
Results = dict[str, dict[str, dict[str, tasks.Figures]]]  # by job, system and corpus


@contextmanager
def open_left_out(folds: Path, corpus: str) -> Iterator[Product]:
    meta = read_meta_model(folds / f"routing-{fold_of(corpus)}.json")
    with patch("tdt_app.engine.routing.auto.read_meta_model", lambda: meta), open_product() as product:
        yield product


def opener(system: str, job: str, corpus: str, folds: Path) -> tasks.Opener:
    if system == "peer":
        from research.scoreboard.peers import PEERS

        return lambda: nullcontext(PEERS[JOBS[job].peer]())
    return open_product if system == "tdt" else partial(open_left_out, folds, corpus)


def headline_table(results: Results) -> list[list[str]]:
    rows = [["Job", "Measure", "TDT", "Left out", "Best peer"]]
    rows += [[job.description, job.measure, *_means(results, name, job.figure)] for name, job in JOBS.items()]
    return rows


def full_table(results: Results) -> list[list[str]]:
    rows = [["Task", "Figure", "TDT", "Left out", "Best peer"]]
    for name, job in JOBS.items():
        measured = results.get(name, {})
        for figure in next(iter(measured.get("tdt", {}).values()), ()):
            rows.append([f"`{name}`", f"`{figure}`, mean", *_means(results, name, figure)])
        for corpus in job.corpora * (len(job.corpora) > 1):
            cells = (measured.get(system, {}).get(corpus, {}).get(job.figure) for system in SYSTEMS)
            rows.append(["", f"`{job.figure}` on {corpus}", *("" if cell is None else f"{cell:.3f}" for cell in cells)])
    return rows


def write_table(path: Path, rows: list[list[str]]) -> None:
    """Replace the table in the file that has the same heading row."""
    lines = ["| " + " | ".join(row) + " |\n" for row in rows]
    table = "".join([lines[0], "|---|---|--:|--:|--:|\n", *lines[1:]])
    text, found = re.subn(re.escape(lines[0]) + r"(\|.*\n)*", lambda _: table, path.read_text(encoding="utf-8"))
    if found != 1:
        raise ValueError(f"{path} must have one table that begins {lines[0]}")
    path.write_text(text, encoding="utf-8")


def _means(results: Results, name: str, figure: str) -> Iterator[str]:
    """For each system, the mean over the job's corpora, or nothing unless all were measured."""
    for system in SYSTEMS:
        values = [results.get(name, {}).get(system, {}).get(corpus, {}).get(figure) for corpus in JOBS[name].corpora]
        yield "" if None in values else f"{fmean(values):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--jobs", nargs="*", choices=JOBS, default=list(JOBS))
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--folds", type=Path, default=Path(".cache", "folds"))
    arguments, results = parser.parse_args(), json.loads(FIGURES.read_text(encoding="utf-8"))
    for name in arguments.jobs:
        for corpus in JOBS[name].corpora:
            documents = items.load(arguments.corpora, corpus)
            for system in arguments.systems:
                if system == "left-out" and name in UNROUTED:
                    continue
                figures = getattr(tasks, name)(opener(system, name, corpus, arguments.folds), documents)
                rounded = {figure: round(float(value), 4) for figure, value in figures.items()}
                print(name, corpus, system, rounded, flush=True)
                results.setdefault(name, {}).setdefault(system, {})[corpus] = rounded
                FIGURES.write_text(json.dumps(results, indent=1) + "\n", encoding="utf-8")
    write_table(ROOT / "README.md", headline_table(results))
    write_table(ROOT / "docs" / "figures.md", full_table(results))


if __name__ == "__main__":
    main()
