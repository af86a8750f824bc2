"""Writing a meta-model."""

from pathlib import Path

import numpy as np
import orjson

from tdt_app.engine.routing.meta_model import BLEND_OUTPUTS, CALIBRATION_OUTPUTS, MetaModel


def write(meta: MetaModel, path: Path, record: dict) -> None:
    """As JSON, an array to a line. `record` says how it was fitted."""
    lines = [orjson.dumps(record)[1:-1]]
    for name, network, outputs in zip(meta._fields, meta, (BLEND_OUTPUTS, CALIBRATION_OUTPUTS), strict=True):
        arrays = (
            orjson.dumps({part: np.array(values, float).round(4).tolist()})[1:-1]
            for part, values in sorted(network.weights.items())
        )
        names = orjson.dumps({"inputs": network.inputs, "outputs": outputs})[1:-1]
        lines.append(b'"%s":{\n%s,\n"weights":{\n%s\n}}' % (name.encode(), names, b",\n".join(arrays)))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"{\n" + b",\n".join(lines) + b"\n}\n")
