"""The Chinese catalogue holds exactly the messages that the program asks for."""

import ast
from collections import Counter
from functools import cache
from pathlib import Path
from string import Formatter

import tdt_app
from tdt_app.language import catalogue, current_language, set_language, trn

PACKAGE = Path(tdt_app.__file__).parent
FORMS = {"tr": 1, "trn": 2}  # how many of the first arguments are messages


@cache
def calls():
    """For every call of `tr` and `trn`: where it is, its messages (None unless literal), and the fields it fills."""
    return [
        (
            f"{path.relative_to(PACKAGE).as_posix()}:{node.lineno}",
            tuple(arg.value if isinstance(arg, ast.Constant) else None for arg in node.args[: FORMS[node.func.id]]),
            {given.arg for given in node.keywords} | ({"count"} if node.func.id == "trn" else set()),
        )
        for path in sorted(PACKAGE.rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in FORMS
    ]


def chinese():
    return {
        (entry.msgid, entry.msgid_plural) if entry.msgid_plural else (entry.msgid,): (
            entry.msgstr or entry.msgstr_plural[0]
        )
        for entry in catalogue("zh_CN").translated_entries()
    }


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def test_only_literals_are_translated():
    assert len(calls()) > 0
    assert [where for where, forms, _ in calls() if None in forms] == []


def test_each_call_fills_its_fields():
    assert [where for where, forms, filled in calls() if set().union(*map(fields, forms)) != filled] == []


def test_every_message_has_chinese():
    known = chinese()
    assert [(where, forms) for where, forms, _ in calls() if forms not in known] == []


def test_chinese_has_the_same_fields():
    assert [forms for forms, text in chinese().items() if fields(forms[-1]) != fields(text)] == []


def test_no_entry_is_unused_or_repeated():
    assert chinese().keys() - {forms for _, forms, _ in calls()} == set()
    assert [text for text, count in Counter(entry.msgid for entry in catalogue("zh_CN")).items() if count > 1] == []


def test_a_count_chooses_the_form_that_its_language_has():
    def said():
        return [trn("{count:,} document", "{count:,} documents", count) for count in (0, 1, 1200)]

    assert said() == ["0 documents", "1 document", "1,200 documents"]
    set_language("zh_CN")
    try:
        assert (current_language(), said()) == ("zh_CN", ["0 篇文档", "1 篇文档", "1,200 篇文档"])
    finally:
        set_language("en")
