"""The Chinese catalogues hold exactly the strings that the program asks for."""

import ast
import json
from functools import cache
from pathlib import Path
from string import Formatter

import tdt_app
from tdt_app.resources import RESOURCES

PACKAGE = Path(tdt_app.__file__).parent


@cache
def calls():
    """Every call of `tr`, with where it is."""
    return [
        (f"{path.relative_to(PACKAGE).as_posix()}:{node.lineno}", node)
        for path in sorted(PACKAGE.rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "tr"
    ]


def literals():
    return [(where, call.args[0].value, call) for where, call in calls() if isinstance(call.args[0], ast.Constant)]


def entries():
    return [
        (path.name, english, chinese)
        for path in sorted((RESOURCES / "translations" / "zh_CN").glob("*.json"))
        for english, chinese in json.loads(path.read_text(encoding="utf-8")).items()
    ]


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def test_only_literals_are_translated():
    assert len(calls()) > 0
    assert [where for where, call in calls() if not isinstance(call.args[0], ast.Constant)] == []


def test_each_call_fills_its_fields():
    assert [where for where, text, call in literals() if fields(text) != {given.arg for given in call.keywords}] == []


def test_every_string_has_chinese():
    known = {english for _, english, chinese in entries() if chinese.strip()}
    assert [(where, text) for where, text, _ in literals() if text not in known] == []


def test_chinese_has_the_same_fields():
    assert [(name, english) for name, english, chinese in entries() if fields(english) != fields(chinese)] == []


def test_no_entry_is_unused():
    used = {text for _, text, _ in literals()}
    assert [(name, english) for name, english, _ in entries() if english not in used] == []


def test_catalogues_agree_on_a_string_that_they_share():
    last = {english: (name, chinese) for name, english, chinese in entries()}
    assert [(name, english, last[english]) for name, english, chinese in entries() if chinese != last[english][1]] == []
