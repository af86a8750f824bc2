"""One verdict covers only the documents that say the same."""

import pytest
from source_support import CHINESE, ENGLISH, stored

from tdt_app import Document

REPORT = (
    f"{ENGLISH} Pilots guided the first bulk carriers past the breakwater before noon, and the port authority will "
    "lift its draught limit on Friday. Exporters of grain and timber had warned that 40 contracts were at risk."
)
NOTICE = (
    CHINESE + "港务局表示，吃水限制将于周五解除，粮食和木材出口商此前警告说，四十份合同面临违约风险，引航员已全部返岗。"
)


@pytest.mark.parametrize(
    ("first", "second", "is_copy"),
    [
        (REPORT, REPORT.replace(". ", ".\n\n").upper(), True),
        (REPORT, f"VELDMARK, March 4 (Reuters) - {REPORT}\n(Reporting by Ines Okoro; Editing by Li Wen)", True),
        (NOTICE, f"新华社青岚3月4日电（记者李文）{NOTICE}\n责任编辑：王明", True),
        (REPORT, "No.\n\n> " + REPORT, False),
        (REPORT, f"Pay the pilots in cash.\n\nOn Tuesday, Ines wrote:\n> {REPORT}", False),
        (REPORT, f"{REPORT} The director has resigned.", False),
        (f"{REPORT} The director has resigned.", REPORT, False),
        (REPORT, REPORT.replace("will", "will not"), False),
        (REPORT, REPORT.replace("40", "400"), False),
        (NOTICE, f"同意。\n> {NOTICE}", False),
    ],
)
def test_a_document_that_says_something_of_its_own_is_not_folded(empty, first, second, is_copy):
    empty.add([Document(first, "first"), Document(second, "second"), Document(second, "third")])
    assert [row["copy_of"] for row in stored(empty)] == [None, *(["first"] * 2 if is_copy else [None, "second"])]
    assert empty.library.with_copies([0]) == ([0, 1, 2] if is_copy else [0])
    empty.topics.create("ports", "harbour 港")
    assert len(empty.review.queue("ports", "find")) == (1 if is_copy else 2)


def test_a_copy_that_is_edited_is_unfolded(empty):
    empty.add([Document(REPORT, name) for name in "abc"])
    empty.add([Document(f"{REPORT} That is untrue.", "a")])
    assert [row["copy_of"] for row in stored(empty)] == [None, None, "b"]
