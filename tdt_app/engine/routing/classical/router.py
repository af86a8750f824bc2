"""Keeps a reduction and a filter up to date with the analyst's labels.

The *basis* is the vocabulary, a sample of the stored documents, and for PCA or ICA the components of that sample. It
is renewed when the default filter's would be, or the topics change. Within one basis, a filter with sufficient
statistics learns and unlearns only the rows whose labels changed; any other is fitted again. Only fitting
needs the estimators, and so scikit-learn.
"""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tdt_app.engine.filters.decision_rules import FORMS
from tdt_app.engine.pairs import Pair
from tdt_app.engine.policy import UNJUDGED
from tdt_app.engine.reduce import REDUCTIONS
from tdt_app.engine.reduce.projection import Projection
from tdt_app.engine.reduce.vocabulary import Vocabulary
from tdt_app.engine.routing.classical.calibration import ALWAYS, Calibration, calibration_folds, gaps, held_out_scores
from tdt_app.engine.routing.classical.closeness import Closeness
from tdt_app.engine.routing.classical.model import ClassicalModel, Scorer
from tdt_app.engine.routing.classical.saving import flatten, gather
from tdt_app.engine.routing.contract import Collection, State
from tdt_app.engine.routing.feature_cache import horizon_of, is_sampled
from tdt_app.engine.routing.labels import TopicLabels, digest_of, teaching
from tdt_app.engine.terms import Bags

_SAMPLE = 3000  # at most, of the default filter's sample: every correction costs a pass over them
_TERMS, _SPARE_TERMS = 25_000, 4096
_SETTLED_VERDICTS = 20  # for and against, each, before probabilities stop being provisional
_THRESHOLD = 0.5
_PARTS = ("vocabulary", "reduction", "rule", "calibration", "closeness")


@dataclass(frozen=True)
class _Training:
    """A filter's training set: stored rows, then the topics' seeds and an empty document under negative keys."""

    keys: np.ndarray
    points: Any
    labels: np.ndarray


class ClassicalRouter:
    def __init__(self, pair: Pair) -> None:
        self._pair = pair
        self._supervised = REDUCTIONS[pair.reducer].supervised
        self._model = ClassicalModel(np.zeros(0, np.int64), np.zeros(0, np.float32), np.zeros(0, bool), "", None)
        self._basis = ""  # as `_basis_name` gives it
        self._doubts: list[np.ndarray] = []  # by topic
        # A summing filter and its rows. Not saved: the first correction after reopening sums the rows again.
        self._learned: tuple[Any, _Training] | None = None

    @cached_property
    def _exact(self) -> bool:
        return hasattr(self._pair.build()[1], "forget") and not self._supervised

    def fit(self, collection: Collection, by_topic: Mapping[int, TopicLabels]) -> ClassicalModel:
        if self.is_current(collection, by_topic):
            return self._model
        by_topic = teaching(by_topic)
        basis = self._basis_name(collection, by_topic)
        previous = self._model.scorer if basis == self._basis else None
        scorer, self._doubts = self._train(collection, by_topic, previous) if by_topic else (None, [])
        verdicts = np.array([min(each.relevant.sum(), (~each.relevant).sum()) for each in by_topic.values()], int)
        topics, thresholds = np.array(list(by_topic), np.int64), np.full(len(by_topic), _THRESHOLD, np.float32)
        self._basis = basis
        self._model = ClassicalModel(
            topics, thresholds, verdicts < _SETTLED_VERDICTS, _version(basis, by_topic), scorer
        )
        return self._model

    def is_current(self, collection: Collection, by_topic: Mapping[int, TopicLabels]) -> bool:
        by_topic = teaching(by_topic)
        return self._model.version == _version(self._basis_name(collection, by_topic), by_topic)

    def prepare(self) -> None:
        """Nothing is kept from one correction to the next that would be quicker to load now."""

    def doubts(self, topic: int) -> NDArray[np.float32]:
        return self._doubts[int(np.searchsorted(self._model.topics, topic))]

    def state(self) -> State:
        if (scorer := self._model.scorer) is None:
            return {}
        parts = {
            "router": {"pair": str(self._pair), "form": type(scorer.rule).__name__},
            "fit": {"basis": self._basis, "doubts": self._doubts},
            "model": {name: value for name, value in vars(self._model).items() if name != "scorer"},
            "scorer": {"gaps": scorer.gaps, "representative": scorer.representative},
            **{name: vars(getattr(scorer, name)) for name in _PARTS},
        }
        return {key: array for name, values in parts.items() for key, array in flatten(name, values).items()}

    def restore(self, state: State) -> None:
        """The state of some other filter is ignored."""
        if (router := gather("router", state)).get("pair") != str(self._pair):
            return
        kinds: tuple[Any, ...] = (Vocabulary, Projection, FORMS[router["form"]], Calibration, Closeness)
        parts: dict[str, Any] = {name: kind(**gather(name, state)) for name, kind in zip(_PARTS, kinds, strict=True)}
        self._model = ClassicalModel(scorer=Scorer(**parts, **gather("scorer", state)), **gather("model", state))
        fit = gather("fit", state)
        self._basis, self._doubts, self._learned = fit["basis"], fit["doubts"], None

    def _basis_name(self, collection: Collection, by_topic: Mapping[int, TopicLabels]) -> str:
        """It tells the basis that is due from every other."""
        horizon = horizon_of(len(collection)) if by_topic else 0
        seeds = repr([(topic, own_labels.seed) for topic, own_labels in by_topic.items()])
        return digest_of(str(self._pair), horizon, int(is_sampled(collection.revised, horizon).sum()), seeds)

    def _train(
        self, collection: Collection, by_topic: Mapping[int, TopicLabels], previous: Scorer | None
    ) -> tuple[Scorer, list[np.ndarray]]:
        """The scorer and each topic's doubts. `previous` is the last scorer, if its basis still holds."""
        horizon = horizon_of(len(collection))
        sample = np.flatnonzero(is_sampled(np.arange(horizon), horizon))
        sample = sample[np.linspace(0, len(sample) - 1, min(len(sample), _SAMPLE)).round().astype(int)]
        rows = np.unique(np.concatenate([sample, *(own_labels.rows for own_labels in by_topic.values())]))
        # The empty document is the background of a topic that has no other.
        unstored = collection.encode([*(own_labels.seed for own_labels in by_topic.values() if own_labels.seed), ""])
        bags = Bags.stack([collection.bags(rows), unstored])
        in_basis = np.append(np.searchsorted(rows, sample), np.arange(len(rows), len(bags)))
        vocabulary = previous.vocabulary if previous else Vocabulary.of(bags.take(in_basis), _TERMS, _SPARE_TERMS)
        vectors = vocabulary.vectors(bags)

        verdicts = _verdicts(rows, by_topic, len(bags))
        examples = verdicts == 1
        closeness, cosines = Closeness.of(vectors, examples)
        representative = np.array([_is_representative(own_labels) for own_labels in by_topic.values()])
        suspects = closeness.suspects(cosines, examples) & (verdicts == UNJUDGED) & ~representative
        labels = np.where((verdicts == UNJUDGED) & ~suspects & ~representative, 0, verdicts).astype(np.int8)

        unfitted = self._pair.build(len(in_basis))[0]
        if self._supervised:
            reduction = unfitted.fit(vectors, labels).projection_
        else:
            reduction = previous.reduction if previous else unfitted.fit(vectors[in_basis]).projection_
        training = _Training(np.append(rows, np.arange(-len(unstored), 0)), reduction.transform(vectors), labels)
        if previous and self._learned:
            rule = _corrected(*self._learned, training)
        else:
            rule = self._pair.build()[1].fit(training.points, labels)

        folds = np.append(calibration_folds(labels[: len(rows)]), np.full(len(unstored), ALWAYS))
        held_out = held_out_scores(labels, folds, partial(self._without, rule, vectors, training))
        # Each example stands also for its share of the suspects, of which about half are in the topic.
        calibration = Calibration.of(
            held_out, labels, 1 + suspects.sum(axis=0) / (2 * examples.sum(axis=0)), representative
        )
        scale = gaps(rule, training.points, labels)
        scorer = Scorer(vocabulary, reduction, rule.rule_, scale, calibration, closeness, representative)
        # A row that could not be held out casts no doubt on its own verdict.
        chances = np.where(np.isnan(held_out), examples, scorer.probabilities(held_out, cosines)).astype(np.float32)
        doubts = [chances[np.searchsorted(rows, own_labels.rows), i] for i, own_labels in enumerate(by_topic.values())]
        self._learned = (rule, training) if self._exact else None
        return scorer, doubts

    def _without(self, rule: Any, vectors: Any, training: _Training, held: np.ndarray) -> tuple[Any, Any]:
        """The filter as it would be had it never seen the held rows, and all the rows as it would see them."""
        points, labels = training.points, training.labels
        if self._exact:
            return copy(rule).forget(points[held], labels[held]), points
        reduction, rule = self._pair.build()
        if self._supervised:
            points = reduction.fit(vectors[~held], labels[~held]).transform(vectors)
        return rule.fit(points[~held], labels[~held]), points


def _corrected(rule: Any, before: _Training, now: _Training) -> Any:
    """A copy of the filter that has unlearned the rows that changed or went, and learned those that changed or came."""
    _, old, new = np.intersect1d(before.keys, now.keys, return_indices=True)
    same = (before.labels[old] == now.labels[new]).all(axis=1)
    same &= abs(before.points[old] - now.points[new]).sum(axis=1) < 1e-9
    rule = copy(rule)
    for change, rows, kept in ((rule.forget, before, old[same]), (rule.partial_fit, now, new[same])):
        if len(changed := np.delete(np.arange(len(rows.keys)), kept)):
            change(rows.points[changed], rows.labels[changed])
    return rule


def _verdicts(rows: np.ndarray, by_topic: Mapping[int, TopicLabels], count: int) -> np.ndarray:
    """Training rows × topics: what the analyst said. A seed is an example of its own topic."""
    verdicts = np.full((count, len(by_topic)), UNJUDGED, np.int8)
    for column, own_labels in enumerate(by_topic.values()):
        verdicts[np.searchsorted(rows, own_labels.rows), column] = own_labels.relevant
    seeded = np.flatnonzero([bool(own_labels.seed) for own_labels in by_topic.values()])
    verdicts[len(rows) + np.arange(len(seeded)), seeded] = 1
    verdicts[-1] = 0
    return verdicts


def _is_representative(own_labels: TopicLabels) -> bool:
    sample = own_labels.relevant[own_labels.representative]
    return bool(sample.any() and not sample.all())


def _version(basis: str, by_topic: Mapping[int, TopicLabels]) -> str:
    return digest_of(basis, *(own_labels.digest for own_labels in by_topic.values()))
