"""`tdt evaluate` and `project.lab`."""

import csv
import json
from itertools import count
from math import inf

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.metrics import precision_recall_fscore_support
from subjects import FILLER, texts

from tdt_app import Document, Project
from tdt_app.cli import tdt
from tdt_app.errors import CancelledError, InputError
from tdt_app.project.lab import Plan, evaluate

COSINE = [("none", "cosine")]


def records(count=8, subjects=("oil", "grain", "chess"), seed=0, **more):
    return [{"text": text, "labels": s.split(), **more} for s in subjects for text in texts(s, count, seed)]


@pytest.fixture
def write(tmp_path):
    def write(rows):
        path = tmp_path / "corpus.jsonl"
        path.write_text("\n".join(json.dumps({"id": n, **row}) for n, row in enumerate(rows)), encoding="utf-8")
        return path

    return write


def run(*arguments):
    return CliRunner().invoke(tdt, ["evaluate", *map(str, arguments)], catch_exceptions=False)


def figures(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture
def project(tmp_path):
    with Project.open(tmp_path / "desk.tdt") as opened:
        for subject in ("oil", "grain", "chess"):
            opened.add([Document(text, f"{subject}{n}") for n, text in enumerate(texts(subject, 12))])
        opened.judge([(f"{subject}{n}", subject, True) for subject in ("oil", "grain") for n in range(6)])
        yield opened


def test_piped_output_is_json_with_the_measures_and_four_error_estimates(write):
    found = figures(write(records()), "--reducer", "rlda", "--filter", "mahalanobis")
    assert (found["reducer"], found["filter"], found["protocol"]) == ("rlda", "mahalanobis", "k-fold")
    assert [found[key] for key in ("micro_f1", "macro_f1", "micro_bep", "accuracy")] == [1, 1, 1, 1]
    assert found["error_estimates"] == {"resubstitution": 0, "hold_out": 0, "k_fold": 0, "leave_one_out": 0}
    assert np.diag(found["results"][0]["confusion"]).tolist() == [8, 8, 8, 0]


@pytest.mark.parametrize("reducer", ["none", "lda-gsvd"])
def test_nothing_leaks_into_a_fold_so_that_noise_scores_as_chance(write, reducer):
    random = np.random.default_rng(0)
    noise = [{"text": " ".join(random.choice(FILLER, 15)), "label": "ab"[n % 2]} for n in range(60)]
    errors = evaluate(write(noise), Plan([(reducer, "svm")])).best.errors
    assert errors["resubstitution"] < 0.05
    assert min(errors["k_fold"], errors["leave_one_out"]) > 0.3


def test_a_corpus_keeps_its_own_split_however_it_is_spelled(tmp_path):
    rows = [(r["text"], r["labels"][0], " Train") for r in records()]
    rows += [(text, "OIL", "TEST") for text in texts("oil", 3, 1) + texts("grain", 1, 1)]
    rows += [(text, "grain", "test") for text in texts("grain", 2, 2)] + [("something else", "oil", "unused")]
    with (path := tmp_path / "corpus.csv").open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("Text", "Label", "Split"), *rows])
    found = figures(path, "--filter", "cosine", "--beta", "2")
    expected = precision_recall_fscore_support(list("oooogg"), list("oooggg"), beta=2, average="macro")
    assert [found[f"macro_{name}"] for name in ("precision", "recall", "fbeta")] == pytest.approx(expected[:3])
    assert (found["protocol"], found["topics"]) == ("split", ["chess", "grain", "oil"])
    assert found["error_estimates"] == pytest.approx(
        {"resubstitution": 0, "hold_out": 1 / 6, "k_fold": 0, "leave_one_out": 0}
    )
    assert any("neither training nor test documents: 1" in note for note in found["notes"])


def test_documents_with_several_topics_or_none_are_decided_topic_by_topic(write):
    rows = records(15, ("oil", "grain", "oil grain")) + records(15, ["chess"], labels=[])
    found = figures(write(rows), "--filter", "svm", "--estimates", "none")
    assert not found["exclusive"]
    assert found["accuracy"] > 0.9
    assert found["error_estimates"]["leave_one_out"] is None


def test_above_500_documents_leave_one_out_is_sampled_and_says_so(write):
    steps = []
    best = evaluate(write(records(850)), Plan(COSINE, budget=inf), progress=lambda _, total: steps.append(total)).best
    assert best.notes == ["Leave-one-out is sampled: 100 of the 2550 documents, left out 5 at a time."]
    assert (best.errors["leave_one_out"], steps[-1]) == (0, 5 + 1 + 20)


@pytest.mark.parametrize(
    ("budget", "missing", "note"),
    [
        (0, ["resubstitution", "leave_one_out"], "would take more than 0 s"),
        (10, ["leave_one_out"], "would take more than 10 s"),
        (42, [], "60 of the 150 documents, left out 3 at a time"),
        (152, [], "150 of the 150 documents, left out 2 at a time"),
    ],
)
def test_slow_estimates_keep_to_the_budget(write, monkeypatch, budget, missing, note):
    monkeypatch.setattr("tdt_app.engine.evaluation.trials.perf_counter", count().__next__)  # a fit takes two ticks
    found = figures(write(records(50)), "--filter", "cosine", "--budget", budget)
    assert [name for name, rate in found["error_estimates"].items() if rate is None] == missing
    assert (found["micro_f1"], note in found["notes"][-1]) == (1, True)


def test_the_default_filter_is_evaluated_with_the_embedding(write):
    """The texts are model-written."""
    rows = [
        ("The striker scored twice and his football team won the match.", "sport", "train"),
        ("The coach praised the players after the championship final.", "sport", "train"),
        ("The central bank raised interest rates to curb inflation.", "money", "train"),
        ("Shares fell on the stock market as investors sold bank bonds.", "money", "train"),
        ("这支足球队在决赛中进球，球员和教练赢得了冠军。", "sport", "test"),
        ("央行提高利率以抑制通货膨胀，股票市场下跌。", "money", "test"),
    ]
    corpus = write([dict(zip(("text", "label", "split"), row, strict=True)) for row in rows])
    found = figures(corpus, "--filter", "auto,svm", "--estimates", "none")
    assert [(each["filter"], each["accuracy"]) for each in found["results"]] == [("auto", 1), ("svm", 0.5)]


def test_a_replay_goes_by_date_and_decides_before_it_learns(write):
    early = [row | {"date": f"2026-01-{n % 10 + 1:02}"} for n, row in enumerate(records(10, ("oil", "grain")))]
    # The labels swap meanings in February, which no filter can know until it has been told.
    swapped = [{"text": text, "labels": ["oil"], "date": "2026-02-01"} for text in texts("grain", 2, 1)]
    found = figures(write(swapped + early), "--filter", "cosine", "--stream")
    curve = found["results"][0]["curves"]["stream"]
    assert (found["protocol"], curve["documents"][-1], curve["fbeta"][-1]) == ("stream", 22, 0)
    assert max(curve["fbeta"]) == 1
    assert 0 < found["t11su"] < 1


def test_folders_are_labels_and_results_export(tmp_path):
    for name, subject in (("石油 $x_$", "oil"), ("grain", "grain")):
        (folder := tmp_path / "corpus" / name).mkdir(parents=True)
        for n, text in enumerate(texts(subject, 5)):
            (folder / f"{n}.txt").write_text(text)
    found = figures(tmp_path / "corpus", "--estimates", "none", "-o", tmp_path / "r.json", "--pictures", tmp_path / "p")
    assert json.loads((tmp_path / "r.json").read_bytes()) == found
    assert "auto" in [result["filter"] for result in found["results"]]
    pictures = {path.name: path.read_bytes()[1:4] for path in (tmp_path / "p").iterdir()}
    assert pictures == dict.fromkeys(("precision-recall.png", "det.png", "confusion.png"), b"PNG")


def test_lists_of_names_make_every_valid_pair(write):
    result = run(write(records()), "--reducer", "none,PCA", "--filter", "gmm", "--filter", "knn", "--estimates", "none")
    pairs = {(each["reducer"], each["filter"]) for each in json.loads(result.stdout)["results"]}
    assert pairs == {("none", "knn"), ("pca", "knn"), ("pca", "gmm")}
    assert "gmm needs a covariance" in result.stderr


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--reducer", "pca", "--filter", "naive-bayes"], "never negative"),
        (["--reducer", "lda"], "singular"),
        (["--filter", "forest"], "no method named forest"),
        (["--beta", "nan"], "beta above 0"),
    ],
)
def test_bad_usage_is_refused_before_anything_is_read(options, reason):
    result = run("absent.jsonl", *options)
    assert result.exit_code == 2
    assert reason in result.stderr


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([{"text": "no label"}], "No labels were found"),
        (records(9, ["oil"]), "too few labels"),
        (records(1, ["oil", "grain"]), "too few labels"),
        ([{"text": "word", "label": f"topic {n}"} for n in range(501)], "at most 500"),
    ],
)
def test_a_corpus_that_cannot_tell_methods_apart_is_refused(write, rows, reason):
    result = run(write(rows))
    assert result.exit_code == 1
    assert reason in result.stderr


def test_a_topic_of_one_document_and_an_unreadable_file_stop_nothing(write, tmp_path):
    path = write(records(5, ["oil"]) + records(1, ["grain"]))
    result = run(path, tmp_path / "absent.txt", "--reducer", "rlda", "--filter", "gaussian-bayes")
    assert (result.exit_code, "absent.txt" in result.stderr) == (1, True)
    assert json.loads(result.stdout)["error_estimates"]["leave_one_out"] == pytest.approx(1 / 6)


def test_the_corpus_is_never_overwritten(write):
    before = (path := write(records())).read_bytes()
    assert run(path, "--filter", "cosine", "-o", path).exit_code == 1
    assert path.read_bytes() == before


def test_comparing_on_a_projects_labels_and_adopting_the_winner(project):
    comparison = project.lab.compare(Plan([("none", "cosine"), ("rlda", "svm")], estimates="none"))
    assert (comparison.documents, comparison.topics, comparison.exclusive) == (12, ["oil", "grain"], False)
    assert comparison.best.measures["micro_f1"] > 0.8
    assert project.routing.method == ("none", "auto")
    project.lab.adopt(comparison.best.pair)
    coming = [Document(texts(subject, 1, seed=1)[0]) for subject in ("oil", "grain", "opera")]
    decisions = project.classify(coming)
    assert [decision.topics for decision in decisions] == [("oil",), ("grain",), ()]
    project.close()
    with Project.open(project.path, readonly=True) as reopened:
        assert reopened.routing.method == comparison.best.pair
        assert reopened.classify(coming) == decisions
    assert figures(project.path, "--filter", "cosine", "--estimates", "none")["documents"] == 12


def test_an_adopted_filter_follows_corrections(project):
    project.lab.adopt(("pca", "mahalanobis"))
    project.judge([(f"chess{n}", "games", True) for n in range(4)])
    assert {decision.topics for decision in project.decisions() if "chess" in decision.id} == {("games",)}
    assert all("chess" in id_ for id_ in project.review_queue("games", 8))
    project.history.undo()
    assert {decision.topics for decision in project.decisions() if "chess" in decision.id} == {()}
    with pytest.raises(InputError, match="never negative"):
        project.lab.adopt(("pca", "naive-bayes"))
    assert project.routing.method == ("pca", "mahalanobis")


def test_a_comparison_can_be_cancelled(project):
    def stop(done, total):
        if done == 2:
            raise CancelledError

    with pytest.raises(CancelledError):
        project.lab.compare(Plan(COSINE), progress=stop)


@pytest.mark.parametrize("by", ["meaning", "topic"])
def test_on_the_map_documents_of_a_subject_lie_together(project, by):
    project.lab.adopt(COSINE[0])
    shown = project.lab.map(by)
    centres = shown.points.reshape(3, 12, 2).mean(axis=1)
    nearest = np.linalg.norm(shown.points[:, None] - centres, axis=2).argmin(axis=1)
    assert nearest.tolist() == [0] * 12 + [1] * 12 + [2] * 12
    assert (shown.topics[::12], sum(shown.labelled)) == (["oil", "grain", None], 12)


@pytest.mark.parametrize("count", [0, 1, 2, 5])
def test_a_map_of_next_to_nothing(tmp_path, count):
    with Project.open(tmp_path / "desk.tdt") as project:
        project.add([Document(text, str(n)) for n, text in enumerate(texts("oil", count))])
        project.judge([("0", "oil", True)][:count])
        for by in ("meaning", "topic"):
            assert np.isfinite(project.lab.map(by).points).sum() == 2 * count
