import re
from contextlib import suppress
from datetime import date, datetime
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdt_app import Document, Project, TdtError
from tdt_app.errors import InputError
from tdt_app.project import Query

MAIL = {"from": "Émilie Okoro <e@port.example>", "to": "李明 <li@example.cn>", "cc": "bram@union.example"}
DOCUMENTS = [
    Document("Oil tankers left the harbour", "a", "Café talks", datetime(2020, 1, 1), "/in/wire/a.txt"),
    Document("The tanker of oil sank", "b", "", datetime(2020, 2, 1), "/in/wire2/b.txt"),
    Document("國際油價上漲，OPEC減產", "c", "", datetime(2020, 3, 1)),
    Document("Gas prices in € and COVID-19", "d", "价格", url="https://gas.example/wire", meta=MAIL),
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
        ("Title:cafe", "a"),
        ("from:émilie", "d"),
        ('from:"Émilie Okoro" gas', "d"),
        ("from: okoro", "d"),
        ("from:bram", ""),
        ("to:bram", "d"),
        ("收件人：李明", "d"),
        ("-from:okoro", "abc"),
        ("source:wire2", "b"),
        ("source:gas.example", "d"),
        ("source:wire", "ab"),
        ("lang:zh", "c"),
        ("lang:English oil OR lang:中文", "abc"),
        ("€", "d"),
        ("£", ""),
        ("10:30 OR https://a.example/?q=1", ""),
        (Query("oil from:", typing=True), "ab"),
        (Query("oil harb", typing=True), "a"),
        (Query(source="/in/wire"), "a"),
        (Query(source=PurePosixPath("/in"), since=date(2020, 2, 1)), "b"),
        (Query(since=datetime(2020, 2, 1), until=datetime(2020, 3, 1)), "b"),
    ],
)
def test_what_a_search_finds(library, query, ids):
    assert "".join(sorted(library.ids_of(library.find(query)))) == ids


@given(
    st.lists(st.sampled_from([*"\"'()*-:^{}\0\ud800油 ", " AND ", " OR ", " NOT ", "NEAR", "oil", "to:"]), max_size=12),
    st.booleans(),
)
def test_any_text_is_searched_or_refused_in_words(library, pieces, typing):
    with suppress(InputError):
        assert set(library.find(Query("".join(pieces), typing))) <= {0, 1, 2, 3}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("author:okoro", "from:, to:"),
        ("lang:fr", "lang:en"),
        ("from:", "after"),
        ("oil NEAR/3 tanker", "NEAR/3"),
        ("oil w/5 tanker", "w/5"),
        ('"oil tanker"~3', "~3"),
        ("oil || gas", "OR"),
        ("t?nker", "tank*"),
        ("*anker", "tank*"),
        ("organi[sz]e", "tank*"),
        ("!!!", "no word"),
    ],
)
def test_what_is_not_supported_says_so(library, text, said):
    with pytest.raises(InputError, match=re.escape(said)):
        library.find(text)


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
