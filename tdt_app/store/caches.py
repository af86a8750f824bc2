"""Fitted state, as plain arrays in the npz format. All of it can be rebuilt, so what is damaged counts as absent."""

import io
import zlib
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray

from tdt_app.errors import StorageError
from tdt_app.store.database import Database

_PART_BYTES = 1 << 24
_LARGEST_DEFLATED = 1 << 25  # unpacking more would slow the opening
_PROBED = 1 << 14


def save(db: Database, name: str, arrays: dict[str, NDArray]) -> None:
    """It empties `arrays` as it packs them, so that a large state is not in memory twice."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", compresslevel=1) as archive:
        while arrays:
            key, array = arrays.popitem()
            archive.compression = ZIP_DEFLATED if _is_worth_deflating(array) else ZIP_STORED
            with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)
    data = buffer.getbuffer()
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
    except (BadZipFile, zlib.error, ValueError, TypeError, EOFError, NotImplementedError, RuntimeError, StorageError):
        return None


def discard(db: Database, name: str | None = None) -> None:
    """One cache, or all."""
    db.execute("DELETE FROM caches WHERE name = coalesce(?, name)", [name])


def _is_worth_deflating(array: NDArray) -> bool:
    probe = array.flat[array.size // 2 : array.size // 2 + _PROBED].tobytes()
    return array.nbytes <= _LARGEST_DEFLATED and len(zlib.compress(probe, 1)) < 0.7 * len(probe)
