import os

import pytest
from hypothesis import HealthCheck, settings
from news import TAUGHT, articles

from tdt_app import Project

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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
