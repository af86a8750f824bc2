"""Fitted state, as plain arrays. All of it can be rebuilt, so whatever is damaged counts as absent."""

import io
from collections.abc import Mapping
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from tdt_app.errors import StorageError
from tdt_app.store.database import Database

_PART_BYTES = 1 << 24


def save(db: Database, name: str, arrays: Mapping[str, NDArray]) -> None:
    archive = io.BytesIO()
    np.savez(archive, allow_pickle=False, **arrays)
    data = archive.getbuffer()
    with db.write():
        discard(db, name)
        parts = ((name, at // _PART_BYTES, data[at : at + _PART_BYTES]) for at in range(0, len(data), _PART_BYTES))
        db.execute_many("INSERT INTO caches VALUES (?, ?, ?)", parts)


def load(db: Database, name: str) -> dict[str, NDArray] | None:
    try:
        data = b"".join(
            part for (part,) in db.query("SELECT CAST(data AS BLOB) FROM caches WHERE name = ? ORDER BY part", [name])
        )
        with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as arrays:
            return dict(arrays)
    except (BadZipFile, ValueError, TypeError, EOFError, NotImplementedError, RuntimeError, StorageError):
        return None


def discard(db: Database, name: str | None = None) -> None:
    """One cache, or all."""
    db.execute("DELETE FROM caches WHERE name = coalesce(?, name)", [name])
