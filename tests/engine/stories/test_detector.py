"""The detector's promises about its own state."""

import json
from dataclasses import replace

import numpy as np
import pytest
from events import report, stream

from benchmarks import synthetic
from tdt_app import Document
from tdt_app.engine.embedding import embed
from tdt_app.engine.stories import StoryDetector, arrivals, records
from tdt_app.engine.terms import count_terms
from tdt_app.resources import RESOURCES


def encoded(documents):
    return count_terms([d.title for d in documents], [d.text for d in documents]), np.arange(len(documents)) * 600.0


def same(one, other):
    return all(np.array_equal(a, b) for a, b in zip(one, other, strict=True))


def restored(detector):
    copy = StoryDetector()
    copy.restore(detector.state())
    return copy


@pytest.mark.parametrize("capacity", [records.MAX_DOCUMENTS, 64])
def test_a_restored_detector_goes_on_exactly_as_the_original(monkeypatch, capacity):
    monkeypatch.setattr(records, "MAX_DOCUMENTS", capacity)
    monkeypatch.setattr(records, "MAX_PROFILES", capacity // 8)
    documents, detector = stream(80, 5), StoryDetector()
    assert len(restored(detector)) == 0
    found = detector.detect(*encoded(documents[:250]))
    assert 45 < found.is_new.sum() < 60
    assert same(restored(detector).detect(*encoded(documents[250:])), detector.detect(*encoded(documents[250:])))


def test_after_the_first_hundred_batching_changes_no_novelty():
    bags, times = encoded(stream(60, 5))
    whole, parts = StoryDetector().detect(bags, times), StoryDetector()
    batches = np.split(np.arange(300), [100, 101, 117, 250])
    assert np.array_equal(
        np.concatenate([parts.detect(bags.take(b), times[b]).novelty for b in batches]), whole.novelty
    )


def test_asking_for_links_changes_nothing():
    detector = StoryDetector()
    detector.detect(*encoded(stream(20, 3)))
    before = detector.state()
    detector.link(arrivals(*encoded([report("x", 0), report("x", 1)])), [(0, 1)], is_unseen=True)
    assert same(before.values(), detector.state().values())


def test_the_state_is_small():
    detector = StoryDetector()
    detector.detect(*encoded(stream(100, 5)))
    assert sum(array.nbytes for array in detector.state().values()) < 1000 * len(detector)


@pytest.mark.parametrize("part", ["documents", "stories", "strands", "profiles", "totals", "terms"])
def test_a_damaged_state_is_refused(part):
    detector = StoryDetector()
    detector.detect(*encoded(stream(10, 3)))
    state = detector.state()
    state[part] = state[part] + 50_000_000
    with pytest.raises((ValueError, IndexError)):
        StoryDetector().restore(state)


def test_a_sentence_models_embeddings_take_the_place_of_the_word_vectors():
    lines = (RESOURCES / "demo" / "sample.jsonl").read_text(encoding="utf-8").splitlines()
    bags, times = encoded([Document(row["text"], title=row["title"]) for row in map(json.loads, lines)])
    usual = StoryDetector().detect(bags, times)
    assert same(StoryDetector().detect(replace(bags, embeddings=embed(bags)), times), usual)
    noise = np.random.default_rng(0).normal(0, 384**-0.5, (len(bags), 384)).astype(np.float32)
    assert StoryDetector().detect(replace(bags, embeddings=noise), times).is_new.sum() > usual.is_new.sum()


def test_faint_likenesses_make_no_runaway_story():
    """The benchmarks' events each share a little jargon with many others."""
    documents = [document for document, _ in synthetic.stream(10_000)]
    found = StoryDetector().detect(encoded(documents)[0], [document.date.timestamp() for document in documents])
    assert np.bincount(found.story).max() < 400


def test_a_forgotten_document_leaves_no_term_and_the_rest_go_on():
    documents, detector = stream(30, 4), StoryDetector()
    secret = report(7, 9)
    secret.text += " Xylophone Narwhal Ocelot" * 3
    bags, times = encoded([*documents, secret, replace(secret, text=secret.text.replace("Xylophone", ""))])
    found = detector.detect(bags, times)
    (term,) = count_terms([""], ["Xylophone"]).terms

    def places():
        state = detector.state()
        return [term in words for words in (state["terms"], state["documents"] >> 11, state["profiles"])]

    assert places() == [True] * 3 and found.copy_of[121] == 120
    detector.forget(np.array([120]), bags.take([120]))
    assert places() == [False] * 3
    coming = encoded([secret, report(7, 10)])
    after = restored(detector).detect(*coming)
    assert same(after, detector.detect(*coming))
    assert (after.story.tolist(), after.copy_of[0]) == ([found.story[120]] * 2, 121)
