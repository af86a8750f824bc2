"""The sentence models that the table is distilled from. Their answers are kept on disk, since they are slow."""

from hashlib import sha256
from pathlib import Path

import numpy as np

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"  # knows more of what English technical words are about
_MOST_TOKENS = 64
_BATCH_TOKENS = 1500


def embedded(teacher: str, texts: list[str], cache: Path) -> np.ndarray:
    """Texts × 384: the mean of the teacher's token vectors, at unit length."""
    path = cache / f"{sha256(repr((teacher, texts)).encode()).hexdigest()[:16]}.npy"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        np.save(path, _embed(teacher, texts).astype(np.float16))
    return np.load(path).astype(np.float32)


def piece_counts(texts: list[str]) -> np.ndarray:
    """Into how many pieces the multilingual teacher cuts each text."""
    return np.array(list(map(len, _tokens(MULTILINGUAL, texts))))


def _tokens(teacher: str, texts: list[str]) -> list[list[int]]:
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(teacher)(texts, truncation=True, max_length=_MOST_TOKENS)["input_ids"]


def _embed(teacher: str, texts: list[str]) -> np.ndarray:
    import torch
    from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic
    from transformers import AutoModel

    network = quantize_dynamic(
        AutoModel.from_pretrained(teacher).eval(), {torch.nn.Linear: per_channel_dynamic_qconfig}
    )
    tokens = _tokens(teacher, texts)
    lengths, vectors = np.array(list(map(len, tokens))), np.zeros((len(texts), network.config.hidden_size), np.float32)
    with torch.inference_mode():
        for length in np.unique(lengths):  # batches of one length need no padding
            rows = np.flatnonzero(lengths == length)
            for batch in np.array_split(rows, 1 + len(rows) * length // _BATCH_TOKENS):
                vectors[batch] = network(torch.tensor([tokens[row] for row in batch]))[0].mean(1).numpy()
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
