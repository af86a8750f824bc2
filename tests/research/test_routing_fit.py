"""The default filter can be fitted from nothing, and measured. The corpus is the demo's model-written sample."""

import json
import lzma

import numpy as np
import pytest

from tdt_app.engine.routing.auto import AutoRouter
from tdt_app.engine.routing.held import HeldCollection, labels_from
from tdt_app.engine.routing.meta_model import PATH, read_meta_model
from tdt_app.engine.terms import count_terms
from tdt_app.resources import RESOURCES

ROWS = [json.loads(line) for line in (RESOURCES / "demo" / "sample.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture
def corpora(tmp_path):
    for name in ("one", "two"):
        rows = [row | {"date": None, "split": "train" if n % 3 else "test"} for n, row in enumerate(ROWS)]
        (tmp_path / f"{name}.jsonl.xz").write_bytes(lzma.compress("\n".join(map(json.dumps, rows)).encode()))
    return tmp_path


def test_one_command_fits_a_filter_that_ranks_and_records_how(corpora, monkeypatch):
    pytest.importorskip("optax")
    from research.routing import teaching
    from research.routing.__main__ import main

    monkeypatch.setattr(teaching, "SHAPES", [(24, 64)] * 2)  # each shape is compiled apart
    path, sizes = corpora / "fitted.json", "--rough-projects 5 --led-projects 5 --blend-steps 80 --calibration-steps 40"
    main(["fit", str(corpora), "--cache", str(corpora), "--output", str(path), *sizes.split()])
    record = json.loads(path.read_text("utf-8"))
    assert (record["seed"], {"one", "two"} <= set(record["corpora"])) == (0, True)
    bags = count_terms([row["title"] for row in ROWS], [row["text"] for row in ROWS])
    truth = np.array([["Shipping" in row["labels"]] for row in ROWS])
    labels = np.where(truth & (truth.cumsum(0) % 5 == 0), 1, -1)
    found = AutoRouter(read_meta_model(path)).fit(HeldCollection(bags), labels_from(labels, False)).probabilities(bags)
    assert truth[np.argsort(-found[:, 0])[:12]].sum() >= 10


@pytest.mark.parametrize("part", ["inputs", "outputs"])
def test_a_fit_for_other_inputs_or_scorers_is_refused(tmp_path, part):
    saved = json.loads(PATH.read_text("utf-8"))
    saved["blend"][part][0] = "something else"
    (tmp_path / "other.json").write_text(json.dumps(saved), encoding="utf-8")
    collection, labels = HeldCollection(count_terms([""], ["a text"])), labels_from(np.ones((1, 1)), False)
    with pytest.raises(ValueError, match="Fit it again"):
        AutoRouter(read_meta_model(tmp_path / "other.json")).fit(collection, labels)


def test_the_scoreboard_plays_a_job_and_writes_its_table(corpora):
    from research.scoreboard import items, tasks
    from research.scoreboard.__main__ import headline_table, opener, write_table
    from research.scoreboard.jobs import JOBS

    ours, theirs = (
        tasks.classify(opener(s, "classify", "one", corpora), items.load(corpora, "one")) for s in ("tdt", "peer")
    )
    assert ours["micro_f1"] > theirs["micro_f1"] > 0.2
    page = corpora / "page.md"
    page.write_text("Before\n\n| Job | Measure | TDT | Left out | Best peer |\n| old |\n\nAfter\n", encoding="utf-8")
    write_table(page, headline_table({"classify": {"tdt": dict.fromkeys(JOBS["classify"].corpora, ours)}}))
    written = page.read_text("utf-8")
    assert f"| micro F1 | {ours['micro_f1']:.3f} |  |  |" in written
    assert "old |" not in written and written.endswith("|\n\nAfter\n")
