from datetime import date, datetime
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdt_app import Document, Project, TdtError
from tdt_app.project import Query

DOCUMENTS = [
    Document("Oil tankers left the harbour", "a", "Café talks", datetime(2020, 1, 1), "/in/wire/a.txt"),
    Document("The tanker of oil sank", "b", "", datetime(2020, 2, 1), "/in/wire2/b.txt"),
    Document("國際油價上漲，OPEC減產", "c", "", datetime(2020, 3, 1)),
    Document("Gas prices and COVID-19", "d", "价格"),
]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with Project.open(tmp_path_factory.mktemp("search") / "desk.tdt") as project:
        project.add(DOCUMENTS)
        yield project.library


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("", "abcd"),
        ("TANKER oil", "ab"),
        ('"oil tanker"', "a"),
        ("“oil tanker", "a"),
        ("cafe", "a"),
        ("oil AND NOT sank", "a"),
        ("oil -sank", "a"),
        ("NOT oil", "cd"),
        ("gas OR oil sank", "bd"),
        ("(gas OR oil) NOT (harbour OR sank", "d"),
        ("OR oil AND", "ab"),
        ("油价", "c"),
        ("價", "cd"),
        ("价油", ""),
        ("ＯＰＥＣ减产", "c"),
        ("covid-19", "d"),
        ("harb*", "a"),
        ("title:oil", ""),
        (Query("oil harb", typing=True), "a"),
        (Query(source="/in/wire"), "a"),
        (Query(source=PurePosixPath("/in"), since=date(2020, 2, 1)), "b"),
        (Query(since=datetime(2020, 2, 1), until=datetime(2020, 3, 1)), "b"),
    ],
)
def test_what_a_search_finds(library, query, ids):
    assert "".join(sorted(library.ids_of(library.find(query)))) == ids


@given(
    st.lists(st.sampled_from([*"\"'()*-:^{}\0\ud800油 ", " AND ", " OR ", " NOT ", "NEAR", "oil"]), max_size=12),
    st.booleans(),
)
def test_any_text_is_a_valid_search(library, pieces, typing):
    assert set(library.find(Query("".join(pieces), typing))) <= {0, 1, 2, 3}


def test_searches_up_to_the_limits_work_and_larger_ones_are_refused(library):
    assert len(library.find("oil " * 100)) == len(library.find("(gas OR oil " * 12)) - 1 == 2
    for text in ("oil " * 101, "(" * 13):
        with pytest.raises(TdtError, match="at most"):
            library.find(text)


def test_searches_are_saved_with_the_project(library):
    query = Query("oil", since=datetime(2020, 2, 1))
    library.save_search("Oil", query)
    assert library.saved_searches() == {"Oil": query}
    library.save_search("Oil", None)
    assert library.saved_searches() == {}
