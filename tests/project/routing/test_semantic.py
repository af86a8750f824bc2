"""With a tiny model made here, which knows that each subject's words, and some synonyms, mean alike."""

import pickle
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from commands import run
from news import SUBJECTS, TAUGHT, articles, snapshot

from tdt_app import Document, Project
from tdt_app.errors import CancelledError, InputError
from tdt_app.project.routing import sentence_model

onnx = pytest.importorskip("onnx")
pytestmark = pytest.mark.skipif(not sentence_model.is_installed(), reason="needs the semantic extra")

SYNONYMS = Document("teapot lantern violet")  # code words for oil, as only that model knows


def write_model(folder, seed=0):
    from onnx import TensorProto, helper, numpy_helper
    from tokenizers import Tokenizer, models, pre_tokenizers

    groups = [words.split() for words in SUBJECTS.values()]
    groups[0] += SYNONYMS.text.split()
    words = ["[UNK]", *(word for group in groups for word in group)]
    tokeniser = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "[UNK]"))
    tokeniser.pre_tokenizer = pre_tokenizers.Whitespace()
    table = np.random.default_rng(seed).normal(0, 0.1, (len(words), 16)).astype(np.float32)
    table[np.arange(1, len(words)), np.repeat(range(4), list(map(len, groups)))] = 1
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "tiny",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, [1, None, 16])],
        [numpy_helper.from_array(table, "table")],
    )
    folder.mkdir(exist_ok=True)
    tokeniser.save(str(folder / "tokenizer.json"))
    onnx.save(
        helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)]), folder / "model.onnx"
    )
    return str(folder)


@pytest.fixture
def model(tmp_path):
    return write_model(tmp_path / "model")


def stored(project):
    with closing(sqlite3.connect(project.path)) as db:
        return db.execute("SELECT count(*) FROM embeddings").fetchone()[0]


def oil(project):
    return project.classify([SYNONYMS])[0].probabilities["oil"]


def test_it_is_off_until_chosen_then_matches_meaning_and_leaves_no_trace(taught, model):
    before, decisions = oil(taught), snapshot(taught)
    assert taught.semantic.model is None
    taught.semantic.enable(model)
    assert taught.semantic.model == model
    assert oil(taught) > 3 * before
    assert snapshot(taught) != decisions
    taught.semantic.disable()
    assert (oil(taught), snapshot(taught), stored(taught)) == (before, decisions, 0)


def test_choosing_it_before_or_after_the_documents_gives_the_same_filter_also_when_reopened(taught, model, tmp_path):
    taught.semantic.enable(model)
    with Project.open(tmp_path / "other.tdt") as other:
        other.semantic.enable(model)
        other.add(articles(30))
        other.label(TAUGHT)
    with Project.open(tmp_path / "other.tdt", readonly=True) as other:
        assert stored(other) == 120
        assert oil(other) == oil(taught)


def test_a_stopped_embedding_changes_nothing_and_is_kept(taught, model):
    def stop(done, total):
        raise CancelledError

    with pytest.raises(CancelledError):
        taught.semantic.enable(model, progress=stop)
    assert taught.semantic.model is None
    assert 0 < stored(taught) < 120


def test_a_deleted_document_takes_its_embedding_along(taught, model):
    taught.semantic.enable(model)
    taught.library.delete(["music-20"])
    with closing(sqlite3.connect(taught.path)) as db:
        assert not any(any(vector) for (vector,) in db.execute("SELECT vector FROM embeddings WHERE row = 83"))


def test_workers_get_the_model_by_name(model):
    found = sentence_model.SentenceModel.find(model, download=False)
    texts = ["crude rig", "", "lone \ud800 surrogate"]
    sent = pickle.loads(pickle.dumps(found))([""] * 3, texts).embeddings
    assert np.array_equal(sent, found([""] * 3, texts).embeddings)
    assert np.allclose(np.linalg.norm(sent, axis=1), [1, 0, 1])


def test_a_model_that_has_changed_or_gone_is_named_and_can_be_turned_off(taught, model, tmp_path):
    taught.semantic.enable(model)
    sentence_model._loaded.cache_clear()
    write_model(tmp_path / "model", seed=1)
    with pytest.raises(InputError, match="has changed"):
        oil(taught)
    shutil.rmtree(model)
    with pytest.raises(InputError, match="not on this computer"):
        oil(taught)
    taught.semantic.disable()
    assert oil(taught) < 0.5


def test_unusable_models_are_refused_and_nothing_is_downloaded_unasked(empty, model, tmp_path, monkeypatch):
    import huggingface_hub

    def only_local(name, file, local_files_only, token):
        assert local_files_only
        raise FileNotFoundError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", only_local)
    (tmp_path / "model" / "model.onnx").write_bytes(b"not a model")
    for name, cause in [
        ("someone/model", "not on this computer"),
        (tmp_path, "does not hold"),
        (model, "not a usable"),
    ]:
        with pytest.raises(InputError, match=cause):
            empty.semantic.enable(name)
    assert empty.semantic.model is None


def test_the_command_shows_and_chooses(taught, model):
    taught.close()
    assert run("semantic", taught.path).stdout == "off\n"
    run("semantic", taught.path, model)
    assert run("semantic", taught.path).stdout == f"{model}\n"
    run("semantic", taught.path, model, "--off", status=2)
    assert run("semantic", taught.path, "--off").stdout == "off\n"


def test_reading_stores_no_embedding_so_an_undo_after_a_delete_does_not_wait_for_itself(empty, model):
    documents = articles(300)
    empty.semantic.enable(model)
    empty.add(documents)
    empty.label(TAUGHT)
    empty.label({document.id: ["all"] for document in documents})
    empty.library.delete([documents[-1].id])
    empty.add([Document(documents[0].text + " More.", documents[0].id, documents[0].title)])
    empty.history.undo()
    assert (len(list(empty.decisions())), stored(empty)) == (1199, 1199)


def test_a_download_that_is_cut_off_is_an_error_for_people(empty, monkeypatch):
    class DroppedError(Exception):
        pass

    def download(*_, **__):
        raise DroppedError("peer closed connection")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    with pytest.raises(InputError, match="could not be downloaded"):
        empty.semantic.enable("some/model", download=True)
