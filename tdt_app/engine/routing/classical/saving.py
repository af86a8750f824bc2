"""Fitted records as plain arrays, so that opening a project runs no code from it."""

from typing import Any

import numpy as np
from scipy import sparse

from tdt_app.engine.routing.contract import State

_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def flatten(prefix: str, values: dict[str, Any]) -> State:
    """Values may be numbers, strings, arrays, sparse arrays or lists of arrays."""
    state: State = {}
    for name, value in values.items():
        if sparse.issparse(value):
            state |= {f"{prefix}/{name}/{part}": np.asarray(getattr(value, part)) for part in _SPARSE_PARTS}
        elif isinstance(value, list):
            state |= {f"{prefix}/{name}/{index}": item for index, item in enumerate(value)}
        else:
            state[f"{prefix}/{name}"] = np.asarray(value)
    return state


def gather(prefix: str, state: State) -> dict[str, Any]:
    """The inverse of `flatten`."""
    groups: dict[str, State] = {}
    for key, array in state.items():
        owner, name, part, *_ = [*key.split("/"), "", ""]
        if owner == prefix:
            groups.setdefault(name, {})[part] = array
    return {name: _joined(parts) for name, parts in groups.items()}


def _joined(parts: State) -> Any:
    if "" in parts:
        return parts[""] if parts[""].ndim else parts[""].item()
    if "indptr" not in parts:
        return [parts[str(index)] for index in range(len(parts))]
    rows = sparse.csr_array((parts["data"], parts["indices"], parts["indptr"]), tuple(parts["shape"]), copy=True)
    rows.check_format()  # scipy's compiled loops trust the indices, and the file may be damaged
    return rows
