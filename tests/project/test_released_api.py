"""What docs/api.md has promised can still be called in the same way. Lines may be added here, but never changed."""

import dataclasses
import inspect
from operator import attrgetter

import pytest

import tdt_app
from tdt_app.project import Columns, Rules, Tally

# The arguments that may be given in order; then, after a star, those that are given by name.
CALLS = {
    "open": "path readonly",
    "add": "documents",
    "classify": "documents",
    "label": "labels representative",
    "judge": "verdicts",
    "review_queue": "topic count",
    "decisions": "",
    "close": "",
    "files.add": "paths columns",
    "files.learn": "paths columns * representative",
    "files.filter": "paths to columns",
    "files.export": "to",
    "topics.create": "name keywords",
    "topics.update": "name * rename keywords rules lean paused muted",
    "topics.merge": "name into",
    "topics.delete": "name",
    "stories.link": "one other",
    "stories.merge": "ids",
    "stories.split": "documents",
    "stories.move": "documents story",
    "stories.rename": "story name",
    "stories.mute": "story muted",
    "stories.promote": "story name",
    "history.undo": "",
    "history.redo": "",
    "upkeep.backup": "path",
    "upkeep.hand_over": "path examples_only",
    "documents.get": "id",
    "documents.search": "text * topic state source since until limit",
    "documents.star": "ids starred",
    "documents.note": "id text",
    "documents.unlabel": "ids topic",
    "documents.delete": "ids",
    "documents.learn": "frame columns * representative",
    "documents.to_frame": "ids",
    "routing.explain": "id topic",
    "routing.doubts": "count topic",
    "routing.choose": "filter reducer",
    "review.prove": "topic recall confidence",
    "review.queue": "topic aim count",
    "review.answer": "question relevant",
    "review.gain": "topic",
    "team.share": "people folder * topic count overlap blind",
    "team.part": "",
    "team.preview": "other",
    "team.merge": "other",
    "team.judgements": "id",
    "team.disagreements": "topic",
    "team.agreement": "topic",
}
FIELDS = {
    tdt_app.Document: "text id title date source url meta",
    tdt_app.Decision: "id topics probabilities status story is_new novelty",
    Rules: "always require never",
    Columns: "* text title date id label date_order",
    Tally: "* read problems",
}


def assert_kept(names, promised):
    ordered, _, named = (part.split() for part in promised.partition("*"))
    assert names[: len(ordered)] == ordered
    assert set(named) <= set(names)
    return ordered, named


def test_every_promised_call_takes_its_arguments_and_needs_no_other(empty):
    for name, promised in CALLS.items():
        signature = inspect.signature(attrgetter(name)(empty))
        ordered, named = assert_kept(list(signature.parameters), promised)
        signature.bind(*ordered, **dict.fromkeys(named))


@pytest.mark.parametrize("kind", FIELDS)
def test_every_promised_field_is_there(kind):
    assert_kept([field.name for field in dataclasses.fields(kind)], FIELDS[kind])
