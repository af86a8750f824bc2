"""What a user would pick instead, behind the product's API. Each has the one setting that did best."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy.special import expit
from sklearn.feature_extraction.text import HashingVectorizer, TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from research.scoreboard.items import Item

HAN = re.compile("[\u4e00-\u9fff]")
FEATURES = 2**18


class Decision(NamedTuple):
    id: str
    topics: tuple[str, ...] = ()
    probabilities: Mapping[str, float] = {}
    story: Hashable = None
    novelty: float = 0.0


class Row(Mapping[str, float]):
    """One row of a probability table, so that no dictionary is built per document."""

    def __init__(self, column: dict[str, int], values: np.ndarray) -> None:
        self.column, self.row = column, values

    def __getitem__(self, topic: str) -> float:
        return self.row[self.column[topic]]

    def __iter__(self) -> Iterator[str]:
        return iter(self.column)

    def __len__(self) -> int:
        return len(self.column)


def text_of(item: Item) -> str:
    text = f"{item.title}\n{item.title}\n{item.text}".lower()
    if HAN.search(text):
        import rjieba

        return " ".join(rjieba.cut(text))
    return text


class TermSpace:
    """Hashed sublinear TF-IDF, with document frequencies from the stream so far."""

    def __init__(self) -> None:
        self.hasher = HashingVectorizer(n_features=FEATURES, alternate_sign=False, norm=None, lowercase=False)
        self.frequency, self.count = np.zeros(FEATURES), 0

    def vectors(self, items: list[Item], learn: bool) -> sp.csr_matrix:
        rows = self.hasher.transform(map(text_of, items))
        if learn:
            np.add.at(self.frequency, rows.indices, 1)
            self.count += len(items)
        rows.data = (1 + np.log(rows.data)) * np.log((self.count + 1) / (self.frequency[rows.indices] + 0.5))
        return normalize(rows)


class Svm:
    """scikit-learn: TF-IDF and a class-balanced LinearSVC a topic, refitted when its labels change.

    Until the labels are complete, 1,000 unjudged documents stand in as negatives, and scores are
    standardised against the stream so that one threshold serves every topic.
    """

    learns_online = True
    cost, threshold = 0.1, 3.5  # for topics learned from verdicts alone

    def __init__(self) -> None:
        self.space, self.blocks, self.row = TermSpace(), [], {}
        self.verdicts: dict[str, dict[int, bool]] = defaultdict(dict)
        self.models: dict[str, tuple[np.ndarray, float]] = {}
        self.complete, self.always_one, self.margin = False, False, 0.0

    def add(self, items: list[Item]) -> list[Decision]:
        self.row.update({item.id: row for row, item in enumerate(items, len(self.row))})
        self.blocks.append(self.space.vectors(items, learn=True))
        return self._decide(items, self.blocks[-1])

    def classify(self, items: list[Item]) -> list[Decision]:
        return self._decide(items, self.space.vectors(items, learn=False))

    def name(self, topic: str) -> None:
        """The name stands in for a first example."""
        self.add([Item(f"name:{topic}", "", topic, None, (), None)])
        self.judge([(f"name:{topic}", topic, True)])

    def decisions(self) -> list[Decision]:
        return self._decide([Item(id_, "", "", None, (), None) for id_ in self.row], self._matrix())

    def label(self, labels: Mapping[str, tuple[str, ...]], representative: bool = False) -> None:
        self.complete, self.margin = True, 0.0 if representative else 0.2
        self.always_one = representative and np.mean([bool(topics) for topics in labels.values()]) > 0.95
        topics = {topic for topics in labels.values() for topic in topics} | set(self.verdicts)
        self.judge((id_, topic, topic in labels[id_]) for topic in topics for id_ in labels)

    def judge(self, verdicts: Iterable[tuple[str, str, bool]]) -> None:
        changed = set()
        for id_, topic, relevant in verdicts:
            self.verdicts[topic][self.row[id_]] = relevant
            changed.add(topic)
        for topic in sorted(changed):
            self._fit(topic)
            if not self.complete and topic in self.models:
                self._standardise(topic)

    def review_queue(self, topic: str, count: int) -> list[str]:
        score, ids = self._matrix() @ self.models[topic][0], list(self.row)
        score[[*self.verdicts[topic], *(row for id_, row in self.row.items() if id_.startswith("name:"))]] = -np.inf
        return [ids[row] for row in np.argsort(-score)[:count]]

    def _fit(self, topic: str) -> None:
        sample = np.random.default_rng(0).permutation(len(self.row))[: 0 if self.complete else 1000]
        known = dict.fromkeys(sample.tolist(), False) | self.verdicts[topic]
        if len(set(known.values())) == 2:
            model = LinearSVC(C=1.0 if self.complete else self.cost, class_weight="balanced", random_state=0)
            model.fit(self._matrix()[list(known)], list(known.values()))
            self.models[topic] = model.coef_[0], model.intercept_[0]

    def _standardise(self, topic: str) -> None:
        weights = self.models[topic][0]
        sample = np.random.default_rng(1).permutation(len(self.row))[:2000]
        scores = self._matrix()[np.setdiff1d(sample, list(self.verdicts[topic]))] @ weights
        if len(scores) > 1 and scores.std() > 0:
            self.models[topic] = weights / scores.std(), -scores.mean() / scores.std()

    def _matrix(self) -> sp.csr_matrix:
        if len(self.blocks) > 1:
            self.blocks = [sp.vstack(self.blocks, format="csr")]
        return self.blocks[0]

    def _decide(self, items: list[Item], rows: sp.csr_matrix) -> list[Decision]:
        if not self.models:
            return [Decision(item.id) for item in items]
        score = np.column_stack([rows @ weights + bias for weights, bias in self.models.values()])
        accepted = score > (self.margin if self.complete else self.threshold)
        accepted[np.arange(len(items)), score.argmax(1)] |= self.always_one
        topics, chance = list(self.models), expit(4 * score if self.complete else (score - self.threshold) / 4)
        column = {topic: c for c, topic in enumerate(topics)}
        return [
            Decision(item.id, tuple(topics[c] for c in yes.nonzero()[0]), Row(column, p))
            for item, yes, p in zip(items, accepted, chance, strict=True)
        ]


class ColdSvm(Svm):
    """The same, set for broad topics with few examples."""

    cost, threshold = 0.01, 1.5


class Rocchio(Svm):
    """The classic TDT tracker: cosine to the mean relevant document, less a share of the mean rejected one."""

    threshold = 0.12

    def _standardise(self, topic: str) -> None:
        """A cosine is already on one scale."""

    def _fit(self, topic: str) -> None:
        relevant = np.array(list(self.verdicts[topic].values()))
        share = np.where(relevant, 1 / relevant.sum(), -0.5 / max((~relevant).sum(), 1))
        profile = self._matrix()[list(self.verdicts[topic])].T @ share
        self.models[topic] = profile / np.linalg.norm(profile), 0.0


class SinglePass:
    """The classic TDT detector on scikit-learn vectors: join the nearest centroid, or start a story."""

    threshold = 0.2

    def __init__(self) -> None:
        self.space, self.seen = TermSpace(), sp.csr_matrix((0, FEATURES))
        self.made: list[Decision] = []
        self.story, self.square_norm = np.zeros(0, dtype=int), np.zeros(0)

    def add(self, items: list[Item]) -> list[Decision]:
        rows = self.space.vectors(items, learn=True)
        self.seen = sp.vstack([self.seen, rows], format="csr")
        for item, cosines in zip(items, (self.seen @ rows.T).toarray().T, strict=True):
            earlier = cosines[: len(self.made)]
            dots = np.bincount(self.story, earlier)
            to_centroid = dots / np.sqrt(self.square_norm)
            if to_centroid.max(initial=0) >= self.threshold:
                story = int(to_centroid.argmax())
                self.square_norm[story] += 2 * dots[story] + 1
            else:
                story, self.square_norm = len(dots), np.append(self.square_norm, 1)
            self.story = np.append(self.story, story)
            self.made.append(Decision(item.id, story=story, novelty=1 - earlier.max(initial=0)))
        return self.made[-len(items) :]

    def decisions(self) -> list[Decision]:
        return self.made


class FastText:
    """fastText's supervised one-vs-all classifier, on both cores."""

    learns_online = False

    def add(self, items: list[Item]) -> None:
        self.items = items

    def label(self, labels: Mapping[str, tuple[str, ...]], representative: bool = False) -> None:
        import fasttext

        with TemporaryDirectory() as folder:
            lines = (" ".join([*(f"__label__{t}" for t in labels[i.id]), self._line(i)]) for i in self.items)
            Path(folder, "train").write_text("\n".join(lines), encoding="utf-8")
            self.model = fasttext.train_supervised(f"{folder}/train", loss="ova", epoch=25, lr=1, thread=2, verbose=0)

    def classify(self, items: list[Item]) -> list[Decision]:
        decisions = []
        for item in items:  # one at a time: under NumPy 2 the batch call repeats its first probability
            found = self.model.f.predict(self._line(item) + "\n", 5, 0.0, "strict")
            chance = {name.removeprefix("__label__"): p for p, name in found}
            decisions.append(Decision(item.id, tuple(t for t in chance if chance[t] > 0.3), chance))
        return decisions

    @staticmethod
    def _line(item: Item) -> str:
        return " ".join(re.findall(r"\w+", text_of(item)))


class ElasU4:
    """The default model of ASReview 3, rebuilt from its published settings on the estimators that it wraps."""

    def add(self, items: list[Item]) -> None:
        vectorizer = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, max_df=0.95)
        self.rows, self.ids = vectorizer.fit_transform(map(text_of, items)), [item.id for item in items]
        self.row = {id_: row for row, id_ in enumerate(self.ids)}
        self.verdicts: dict[int, bool] = {}

    def judge(self, verdicts: Iterable[tuple[str, str, bool]]) -> None:
        self.verdicts.update({self.row[id_]: relevant for id_, _, relevant in verdicts})

    def review_queue(self, topic: str, count: int) -> list[str]:
        if all(self.verdicts.values()):  # it needs one irrelevant record to start
            self.verdicts[len(self.ids) // 2] = False
        y = np.array(list(self.verdicts.values()))
        weight = np.where(y, 1.0, y.sum() / (9.8 * (~y).sum()))
        model = LinearSVC(C=0.11, random_state=0).fit(self.rows[list(self.verdicts)], y, weight / weight.mean())
        score = model.decision_function(self.rows)
        score[list(self.verdicts)] = -np.inf
        return [self.ids[row] for row in np.argsort(-score)[:count]]


class Encoder:
    """A multilingual sentence transformer: cosine to the mean example, or to the topic's name.

    Each language is centred on its own mean, and scores are standardised on 400 stored documents.
    """

    threshold, story_threshold = 0.75, 0.6

    def __init__(self) -> None:
        self.items: dict[str, Item] = {}
        self.taught: dict[str, list[Item]] = defaultdict(list)

    def add(self, items: list[Item]) -> None:
        self.items.update({item.id: item for item in items})

    def name(self, topic: str) -> None:
        self.taught[topic].append(Item("", "", topic, None, (), None))

    def judge(self, verdicts: Iterable[tuple[str, str, bool]]) -> None:
        for id_, topic, _ in verdicts:
            self.taught[topic].append(self.items[id_])

    def classify(self, items: list[Item]) -> list[Decision]:
        topics = list(self.taught)
        means = np.array([self._centred(self.taught[topic]).mean(0) for topic in topics])
        usual = self._centred(self._background()) @ means.T
        score = (self._centred(items) @ means.T - usual.mean(0)) / usual.std(0)
        return [
            Decision(
                item.id,
                tuple(t for t, s in zip(topics, row, strict=True) if s > self.threshold),
                dict(zip(topics, expit(row), strict=True)),
            )
            for item, row in zip(items, score, strict=True)
        ]

    def decisions(self) -> list[Decision]:
        """Single-pass clustering."""
        sums, made = np.zeros((0, 384)), []
        for id_, vector in zip(self.items, self._centred(list(self.items.values())), strict=True):
            near = sums @ vector / np.linalg.norm(sums, axis=1)
            story = int(near.argmax()) if near.max(initial=0) >= self.story_threshold else len(sums)
            if story == len(sums):
                sums = np.vstack([sums, 0 * vector])
            sums[story] += vector
            made.append(Decision(id_, story=story))
        return made

    def _background(self) -> list[Item]:
        return list(self.items.values())[:: max(1, len(self.items) // 400)]

    def _centred(self, items: list[Item]) -> np.ndarray:
        background = self._background()
        usual, is_chinese = _embedded(background), np.array([item.language == "zh" for item in background])
        centre = {
            name: usual[rows if rows.sum() > 20 else ...].mean(0)
            for name, rows in (("zh", is_chinese), ("en", ~is_chinese))
        }
        return normalize(_embedded(items) - [centre[item.language] for item in items])


class NamedEncoder(Encoder):
    """The same, set for topics that have only a name."""

    threshold = 1.5


_EMBEDDINGS: dict[str, np.ndarray] = {}


@cache
def _transformer() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")


def _embedded(items: list[Item]) -> np.ndarray:
    texts = [f"{item.title}\n{item.text}"[:1000].strip() for item in items]
    if new := [text for text in dict.fromkeys(texts) if text not in _EMBEDDINGS]:
        _EMBEDDINGS.update(zip(new, _transformer().encode(new, normalize_embeddings=True), strict=True))
    return np.array([_EMBEDDINGS[text] for text in texts])


PEERS = {
    "svm": Svm,
    "cold-svm": ColdSvm,
    "rocchio": Rocchio,
    "single-pass": SinglePass,
    "fasttext": FastText,
    "elas-u4": ElasU4,
    "encoder": Encoder,
    "named-encoder": NamedEncoder,
}
