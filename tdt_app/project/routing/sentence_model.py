"""A sentence model in ONNX form, from a folder or the Hugging Face hub. It needs the `semantic` extra."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tdt_app.document import well_formed
from tdt_app.engine.parallel import parallel_map
from tdt_app.engine.terms import Bags, count_terms
from tdt_app.errors import InputError
from tdt_app.language import tr

_TOKENS = 128  # of a document's opening; time grows faster than what more would tell
_CHARACTERS = 16 * _TOKENS
_NETWORKS = ("onnx/model.onnx", "model.onnx")
_TOKENISER = "tokenizer.json"


def is_installed() -> bool:
    return all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub")))


@dataclass(frozen=True)
class SentenceModel:
    """It is loaded on first use, and pickles as its name."""

    name: str  # on the hub, or a folder's full path
    fingerprint: str  # of its files, since embeddings of two models must never be mixed
    dimensions: int

    @staticmethod
    def find(name: str, download: bool) -> SentenceModel:
        if (folder := Path(name).expanduser()).is_dir():
            name = str(folder.resolve())
        network = _Network(*_files(name, download))
        return SentenceModel(name, network.fingerprint, network.dimensions)

    def __call__(self, titles: Sequence[str], texts: Sequence[str]) -> Bags:
        """Bags of terms, with embeddings."""
        return replace(count_terms(titles, texts), embeddings=self.from_bytes(self.embed(titles, texts)))

    def embed(self, titles: Sequence[str], texts: Sequence[str]) -> list[bytes]:
        """One at a time: padding wastes more than batches gain, and makes a result depend on its batch."""
        openings = [f"{title}\n{text[:_CHARACTERS]}".strip() for title, text in zip(titles, texts, strict=True)]
        network = _loaded(self) if any(openings) else None
        return parallel_map(lambda text: network.embed(text) if network and text else bytes(self.dimensions), openings)

    def from_bytes(self, stored: Sequence[bytes]) -> NDArray[np.float32]:
        rows = np.frombuffer(b"".join(stored), np.int8).reshape(-1, self.dimensions).astype(np.float32)
        return rows / np.sqrt(np.maximum((rows * rows).sum(1, keepdims=True), 1))

    @staticmethod
    def to_bytes(rows: NDArray[np.float32]) -> list[bytes]:
        """A byte a dimension. It gives back exactly what `from_bytes` was given."""
        scaled = rows * (127 / np.abs(rows).max(1, keepdims=True, initial=1e-9))
        return [row.tobytes() for row in np.rint(scaled).astype(np.int8)]


class _Network:
    def __init__(self, network: Path, tokeniser: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        self._paths = network, tokeniser
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            described = Tokenizer.from_file(tokeniser)
            described.padding, described.truncation = None, Truncation(_TOKENS)
            self._tokeniser = described.compile()
            self._session = onnxruntime.InferenceSession(str(network), options, ["CPUExecutionProvider"])
            self._inputs = [given.name for given in self._session.get_inputs()]
            self.dimensions = len(self.embed("A first sentence."))
        except Exception as error:  # neither library has a class of its own that covers its errors
            message = tr("{path} is not a usable sentence model ({cause}).", path=network.parent, cause=error)
            raise InputError(message) from error

    @cached_property
    def fingerprint(self) -> str:
        digests = b""
        for path in self._paths:
            with path.open("rb") as file:
                digests += hashlib.file_digest(file, "sha256").digest()
        return hashlib.sha256(digests).hexdigest()[:12]

    def embed(self, text: str) -> bytes:
        ids = np.array([self._tokeniser.encode(well_formed(text)).ids or [0]], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: known[name] for name in self._inputs})[0]
        return SentenceModel.to_bytes(output.reshape(-1, output.shape[-1]).mean(0, keepdims=True))[0]


@lru_cache(1)
def _loaded(model: SentenceModel) -> _Network:
    network = _Network(*_files(model.name, download=False))
    if network.fingerprint != model.fingerprint:
        raise InputError(
            tr("The sentence model “{name}” has changed. Choose it again, or turn it off.", name=model.name)
        )
    return network


def _files(name: str, download: bool) -> tuple[Path, Path]:
    if not is_installed():
        raise InputError(tr("A sentence model needs the semantic extra: python3 run.py --install semantic."))
    found = [_file(name, choices, download) for choices in (_NETWORKS, (_TOKENISER,))]
    if found[0] and found[1]:
        return found[0], found[1]
    if Path(name).is_dir():
        raise InputError(tr("The folder {name} does not hold model.onnx and tokenizer.json.", name=name))
    if download:
        raise InputError(
            tr("“{name}” could not be downloaded in ONNX form. Check the name and the network.", name=name)
        )
    raise InputError(
        tr(
            "The sentence model “{name}” is not on this computer. Download it, choose its folder, or turn it off.",
            name=name,
        )
    )


def _file(name: str, choices: Sequence[str], download: bool) -> Path | None:
    if Path(name).is_absolute():
        return next((path for choice in choices if (path := Path(name, choice)).is_file()), None)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    for choice in choices:
        try:
            return Path(hf_hub_download(name, choice, local_files_only=not download, token=False))
        except Exception:  # the hub's library passes on the errors of whichever client it uses
            continue
    return None
