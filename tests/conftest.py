import os

import pytest
from hypothesis import HealthCheck, settings
from news import TAUGHT, articles
from source_support import serving

from tdt_app import Project
from tdt_app.sources.folders import scanning

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_saved_name(tmp_path_factory, monkeypatch):
    """No test reads or changes the name of whoever runs it."""
    path = tmp_path_factory.getbasetemp() / "author.txt"
    path.unlink(missing_ok=True)
    monkeypatch.setattr("tdt_app.author._file", lambda: path)


@pytest.fixture
def empty(tmp_path):
    with Project.open(tmp_path / "desk.tdt") as project:
        yield project


@pytest.fixture
def taught(empty):
    """Thirty articles on each of four subjects, with oil and football taught from eight examples each."""
    empty.add(articles(30))
    empty.label(TAUGHT)
    return empty


@pytest.fixture(autouse=True)
def without_proxies(monkeypatch):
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
