from contextlib import ExitStack

import pytest
from news import TAUGHT, articles

from tdt_app import Project


@pytest.fixture
def opened(tmp_path):
    """Opens a person's project, which is a colleague's copy of `of` if that is given."""
    with ExitStack() as projects:

        def open_(name, of=None, author=None, **options):
            path = tmp_path / f"{name}.tdt"
            if of:
                of.upkeep.hand_over(path, **options)
            return projects.enter_context(Project.open(path, author=author or name))

        yield open_


@pytest.fixture
def ada(opened):
    project = opened("Ada")
    project.add(articles(10))
    project.label(TAUGHT)
    return project


@pytest.fixture
def wen(opened, ada):
    return opened("Wen", of=ada)
