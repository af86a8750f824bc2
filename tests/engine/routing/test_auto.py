import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
from news import SUBJECTS, article, articles

from tdt_app import Document
from tdt_app.engine.routing import feature_cache, training_set
from tdt_app.engine.routing.auto import AutoRouter
from tdt_app.engine.routing.held import HeldCollection
from tdt_app.engine.routing.labels import Labels
from tdt_app.engine.terms import count_terms

OIL, FOOTBALL, MEDICINE, MUSIC = range(4)  # row r of `articles` is on subject r % 4


def bags(documents):
    documents = [Document(d) if isinstance(d, str) else d for d in documents]
    return count_terms([d.title or "" for d in documents], [d.text for d in documents])


class Desk:
    def __init__(self, documents, topics=4, seeds=()):
        self.collection, self.labels, self.router = HeldCollection(bags(documents)), Labels(), AutoRouter()
        self.labels.set_topics(dict.fromkeys(range(topics), "") | dict(seeds))

    def say(self, topic, rows, relevant=True):
        self.labels.set_verdicts([(topic, row, relevant) for row in rows])
        return self

    def label(self, rows, topics, representative=False):
        self.labels.set_complete([(row, 99, representative) for row in rows])
        self.labels.set_verdicts([(row % 4, row, True) for row in rows if row % 4 in topics])
        return self

    def model(self):
        return self.router.fit(self.collection, self.labels.by_topic())

    def probabilities(self, documents):
        return self.model().probabilities(bags(documents))

    def accepted(self, documents):
        return self.probabilities(documents) >= self.model().thresholds


FRESH = articles(25, start=1000)


def by_subject(accepted):
    """Subjects × topics: the share of FRESH accepted."""
    return accepted.reshape(25, 4, -1).mean(0)


@pytest.mark.parametrize(("each", "examples"), [(1, 1), (3, 1), (3, 3), (30, 1), (30, 3), (30, 8), (300, 3)])
def test_examples_alone_find_their_subject_and_no_other(each, examples):
    desk = Desk(articles(each)).say(OIL, range(0, 4 * examples, 4)).say(MEDICINE, range(2, 4 * examples, 4))
    shares = by_subject(desk.accepted(FRESH))
    assert min(shares[OIL, 0], shares[MEDICINE, 1]) >= (0.75 if examples > 1 else 0.6)
    assert shares.sum() - shares[OIL, 0] - shares[MEDICINE, 1] <= (0.2 if each == 1 else 0)
    assert desk.model().provisional.all()


@pytest.mark.parametrize("count", [1, 2, 5, 40])
def test_a_lone_topic_with_nothing_else_in_the_project_does_not_swallow_everything(count):
    desk = Desk([article("oil", n) for n in range(count)]).say(OIL, range(count))
    shares = by_subject(desk.accepted(FRESH))[:, 0]
    assert shares[OIL] >= 0.8
    assert shares[1:].max() <= (0.1 if count == 1 else 0)


def test_a_topic_may_be_half_of_the_collection():
    documents = [article(subject, n) for n in range(60) for subject in ("oil", "football")]
    desk = Desk(documents).say(0, range(0, 16, 2)).say(1, range(1, 16, 2))
    desk.labels.set_complete([(row, 1, False) for row in range(16)])
    assert (desk.accepted(documents[16:]) == [[True, False], [False, True]] * 52).all(1).mean() >= 0.95


def test_folders_do_not_cover_everything():
    taught = [d for d in articles(40) if not d.id.startswith("music")]
    desk = Desk(taught)
    desk.labels.set_verdicts([(row % 3, row, True) for row in range(120)])
    desk.labels.set_complete([(row, 3, False) for row in range(120)])
    assert by_subject(desk.accepted(FRESH)).tolist() == np.eye(4, 3).tolist()
    assert not desk.model().provisional.any()


@pytest.mark.parametrize("each", [1, 5, 60])
def test_a_text_with_no_known_word_is_far_from_accepted(each):
    desk = Desk(articles(each)).label(range(min(4 * each, 24)), [OIL, FOOTBALL])
    odd = ["", "?!", "volcano ash cloud grounds flights", "火山喷发", " ".join(f"q{n}z" for n in range(3000))]
    assert (desk.probabilities(odd) < desk.model().thresholds / 2).all()


def test_a_document_on_two_subjects_goes_to_both():
    desk = Desk(articles(40)).say(OIL, range(0, 20, 4)).say(FOOTBALL, range(1, 20, 4))
    pairs = [[article(subject, n).text.split() for subject in ("oil", "football")] for n in range(100, 120)]
    both = [" ".join(map(" ".join, zip(*pair, strict=True))) for pair in pairs]
    assert desk.accepted(both).all(1).mean() >= 0.6


def test_a_text_is_most_about_what_it_begins_with():
    desk = Desk(articles(40)).say(OIL, range(0, 20, 4)).say(FOOTBALL, range(1, 20, 4))
    pairs = [(article("oil", n).text, article("football", n).text) for n in range(100, 120)]
    oil_first, oil_last = (desk.probabilities([" ".join(pair[::way]) for pair in pairs]) for way in (1, -1))
    assert (oil_first[:, 0] > oil_last[:, 0]).all()
    assert (oil_first[:, 1] < oil_last[:, 1]).all()


def test_the_name_that_all_examples_share_tells_an_event_from_others_of_its_kind():
    rng, towns = random.Random(0), [f"Town{letter}ville" for letter in "abcdefghijkl"]
    words = "flood river rain bridge rescue boats homes roads closed evacuated warning water rising shelter".split()  # noqa: SIM905

    def report(town):
        return f"the {' '.join(rng.sample(words, 3))} in {town} {' '.join(rng.sample(words, 5))}"

    desk = Desk([report(town) for town in towns * 4] + articles(40)).say(0, [0, 12])
    same, others = (desk.probabilities([report(town) for town in some]) for some in (towns[:1] * 11, towns[1:]))
    assert (same > others.T).mean() >= 0.75


@pytest.mark.parametrize("each", [0, 2, 6, 50])
def test_keywords_are_enough_to_start(each):
    desk = Desk(articles(each), seeds={OIL: "oil crude refinery tanker pipeline", MEDICINE: "医院 疫苗 手术 医生"})
    probabilities = by_subject(desk.probabilities(FRESH))
    assert probabilities.argmax(0).tolist() == [OIL, MEDICINE]
    shares = by_subject(desk.accepted(FRESH))
    assert min(shares[OIL, 0], shares[MEDICINE, 1]) >= (0.8 if each == 50 else 0.3)
    assert shares[[FOOTBALL, MUSIC]].max() == 0


@pytest.mark.parametrize("each", [10, 100])
def test_a_correction_moves_similar_documents(each):
    kinds = ["olive sunflower salad kitchen frying recipe", "shale fracking permian basin sandstone"]
    cooking, shale = ([f"crude barrel {kind} u{n}" for n in range(4)] for kind in kinds)
    desk, first = Desk(articles(each) + cooking + shale).say(OIL, range(0, 20, 4)), 4 * each

    def log_odds(texts):
        probabilities = desk.probabilities(texts)[:, 0]
        return np.log(probabilities / (1 - probabilities))

    before = log_odds(cooking[1:])
    desk.say(OIL, [first], False)
    assert (log_odds(cooking[1:]) < before - 0.5).all()
    desk.say(OIL, [first + 4])
    assert desk.accepted(shale[1:]).all()


def test_one_example_survives_many_rejections():
    desk = Desk(articles(40)).say(OIL, [0]).say(OIL, [row for row in range(80) if row % 4], False)
    shares = by_subject(desk.accepted(FRESH))[:, 0]
    assert shares[OIL] >= 0.6
    assert shares[1:].max() == 0


def test_a_topic_whose_words_move_on_stays_tracked():
    rng, desk, documents = random.Random(1), Desk([], topics=1), articles(20)
    found = []
    for step in range(16):  # each step replaces an eighth of the vocabulary
        texts = [" ".join(rng.sample([f"term{k}x" for k in range(3 * step, 3 * step + 24)], 12)) for _ in range(5)]
        first = len(documents)
        documents += texts + articles(4, start=100 + 4 * step)
        desk.collection = HeldCollection(bags(documents))
        delivered = desk.accepted(documents[first:])[:, 0] if step else np.arange(21) < 5
        desk.labels.set_verdicts([(0, first + k, k < 5) for k in np.flatnonzero(delivered).tolist()])
        found.append(delivered)
    assert np.mean(found, 0)[:5].mean() >= 0.9
    assert np.mean(found, 0)[5:].mean() <= 0.02


def test_the_model_depends_on_the_verdicts_in_force_and_not_on_their_history():
    rng, desk, said = random.Random(0), Desk(articles(40), topics=16), {}
    for topic in range(16):
        said[topic, topic] = True
    desk.labels.set_verdicts([(*pair, relevant) for pair, relevant in said.items()])
    for _ in range(40):
        pair = rng.choice(list(said)) if rng.random() < 0.2 else (rng.randrange(16), rng.randrange(160))
        said[pair] = rng.choice([True, False, None])
        desk.say(pair[0], [pair[1]], said[pair]).model()
    fresh = Desk(articles(40), topics=16)
    fresh.labels.set_verdicts([(*pair, relevant) for pair, relevant in said.items()])
    assert np.array_equal(desk.probabilities(FRESH), fresh.probabilities(FRESH))
    assert desk.model().version == fresh.model().version


def test_a_row_depends_on_its_own_document_alone_also_in_another_process():
    desk, many = Desk(articles(60)).label(range(60), [OIL, FOOTBALL, MEDICINE]), articles(150, start=500)
    together = desk.probabilities(many)
    sent = pickle.loads(pickle.dumps(desk.model()))
    for row in (0, 1, 7, 511, 512, 599):
        assert np.array_equal(sent.probabilities(bags([many[row]]))[0], together[row])


@pytest.mark.parametrize("each", [3, 500])
def test_a_restored_router_reads_nothing_and_goes_on_alike(each):
    class Unreadable(HeldCollection):
        def bags(self, rows):
            raise AssertionError("refitted")

    desk = Desk(articles(each)).say(OIL, [0, 4, 8]).say(MUSIC, [3, 7])
    before, restored = desk.probabilities(FRESH), AutoRouter()
    restored.restore(desk.router.state())
    model = restored.fit(Unreadable(desk.collection.documents), desk.labels.by_topic())
    assert np.array_equal(model.probabilities(bags(FRESH)), before)
    after = desk.say(OIL, [1], False).probabilities(FRESH)
    desk.router = restored
    assert np.array_equal(desk.probabilities(FRESH), after)
    assert not np.array_equal(before, after)


def test_growth_changes_the_model_only_now_and_then():
    documents, desk = bags(articles(100)), Desk([]).say(OIL, [0])
    versions = set()
    for size in range(200, 400):
        desk.collection = HeldCollection(documents.take(np.arange(size)))
        was_current = desk.router.is_current(desk.collection, desk.labels.by_topic())
        assert was_current == (desk.model().version in versions)
        versions.add(desk.model().version)
    assert 3 <= len(versions) <= 7


def test_the_subjects_words_are_the_evidence():
    model = Desk(articles(40)).say(OIL, range(0, 20, 4)).say(FOOTBALL, range(1, 20, 4)).model()
    bag = bags(["striker crude monday"])
    assert model.evidence(bag, OIL).argmax() == 1
    assert model.evidence(bag, FOOTBALL).argmax() == 0


def test_a_slip_is_the_most_doubted_label():
    desk = Desk(articles(30)).label(range(120), range(4)).say(OIL, [41]).say(OIL, [80], False)
    desk.model()
    labels = desk.labels.by_topic()[OIL]
    assert set(np.argsort(-np.abs(desk.router.doubts(OIL) - labels.relevant))[:2]) == {41, 80}


def test_an_archive_beyond_the_limits_is_sampled_and_a_full_feature_cache_changes_nothing(monkeypatch):
    monkeypatch.setattr(training_set, "_MOST_VERDICTS", 800)
    monkeypatch.setattr(feature_cache, "_SAMPLE", 2000)
    documents = articles(900)
    roomy = Desk(documents).label(range(3600), range(4), representative=True)
    assert by_subject(roomy.accepted(FRESH)).tolist() == np.eye(len(SUBJECTS)).tolist()
    monkeypatch.setattr(feature_cache, "_BYTES", 1)
    cramped = Desk(documents).label(range(3600), range(4), representative=True)
    assert np.array_equal(cramped.probabilities(FRESH), roomy.probabilities(FRESH))


@pytest.mark.parametrize("texts", [[""], ["", "", ""], ["same words"] * 80, ["a", "", "的"]])
def test_degenerate_collections_give_finite_probabilities(texts):
    desk = Desk(texts).say(OIL, [0])
    assert np.isfinite(desk.probabilities([*texts, "other"])).all()
    assert np.isfinite(desk.router.doubts(OIL)).all()


def test_a_topic_with_no_example_has_no_column():
    desk = Desk(articles(3)).say(OIL, [1], False)
    assert desk.probabilities(FRESH).shape == (100, 0)
    assert desk.say(MUSIC, [3]).model().topics.tolist() == [MUSIC]


def test_it_loads_no_heavy_library():
    code = "import sys, tdt_app.engine.routing.auto; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_however_the_weights_are_laid_out_the_probabilities_are_the_same():
    """Topics come one by one and are corrected, so that blocks pile up and are merged."""
    desk = Desk(articles(30), topics=24)
    for step in range(60):
        desk.say(step % 24, [4 * (step // 24) + step % 4]).model()
    piled_up, desk.router = desk.probabilities(FRESH), AutoRouter()
    assert np.array_equal(desk.probabilities(FRESH), piled_up)


def test_a_full_label_refits_only_the_topics_that_it_can_move():
    desk = Desk(articles(100)).label(range(200), range(4))
    before = desk.model()

    def refitted():
        now, then = (model.languages[0].dense_weights for model in (desk.model(), before))
        return np.flatnonzero((now != then).any(0)).tolist()

    desk.label([200], [OIL])
    assert refitted() == [OIL]
    desk.label([203], [])  # plainly music, so that no is news to one topic
    assert refitted() == [OIL, MUSIC]
    restored = AutoRouter()
    restored.restore(desk.router.state())
    assert restored.fit(desk.collection, desk.labels.by_topic()).version == desk.model().version
    for row in range(204, 264, 4):  # until more than a seventh have piled up
        desk.label([row], [OIL]).model()
    assert FOOTBALL in refitted()
