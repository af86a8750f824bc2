"""The fit runs from nothing, and its file is checked when it is loaded."""

import json
import lzma

import numpy as np
import pytest

from research.stories import fit, streams
from research.stories.measure import measure
from tdt_app.engine.stories.inputs import NAMES
from tdt_app.engine.stories.network import NETWORKS_FILE, load_networks
from tdt_app.resources import RESOURCES


def test_a_short_fit_on_the_model_written_sample_learns_its_stories(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "_SIZES", [200] * 8)
    monkeypatch.setattr(streams, "_FEW_EVENTS", 2)
    rows = map(json.loads, (RESOURCES / "demo" / "sample.jsonl").read_text(encoding="utf-8").splitlines())
    lines = (json.dumps(row | {"date": None, "labels": [row.get("event") or row["id"]]}) for row in rows)
    (tmp_path / "sample.jsonl.xz").write_bytes(lzma.compress("\n".join(lines).encode()))
    output = tmp_path / "networks.npz"
    options = "--corpora sample --eventless --seed 7 --rounds 1 --epochs 2 --output"
    fit.main([str(tmp_path), *options.split(), str(output)])
    with np.load(output) as saved:
        assert (saved["corpora"].tolist(), saved["seed"], tuple(saved["inputs"])) == (["sample"], 7, NAMES)
    b_cubed, _, _, _, link_cost, _ = measure(streams.read_corpus(tmp_path, "sample"), load_networks(output))
    assert b_cubed > 0.8 and link_cost < 0.6


@pytest.mark.parametrize("change", [{"inputs": NAMES[::-1]}, {"seed": None}, {"networks": np.zeros(3)}])
def test_networks_that_do_not_match_the_inputs_are_refused(tmp_path, change):
    with np.load(NETWORKS_FILE) as saved:
        parts = {name: part for name, part in (dict(saved) | change).items() if part is not None}
    np.savez(tmp_path / "networks.npz", **parts)
    with pytest.raises(ValueError, match="fitted"):
        load_networks(tmp_path / "networks.npz")
