import os

import pytest
from source_support import serving

from tdt_app.sources.folders import scanning


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def web():
    with serving() as server:
        yield server


@pytest.fixture
def project(empty):
    return empty


@pytest.fixture
def inbox(tmp_path, monkeypatch):
    """A folder whose files count as settled at once."""
    monkeypatch.setattr(scanning, "SETTLE_SECONDS", -60)
    (tmp_path / "inbox").mkdir()
    return (tmp_path / "inbox").resolve()
