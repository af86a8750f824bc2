"""The default filter, kept up to date.

Its model is a function of the documents and the labels alone, so an undo, a restart or another order of calls gives
the same model to the last bit. The one exception is that a refit may be put off: see `unmoved`.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tdt_app.engine.parallel import parallel_map
from tdt_app.engine.routing.contract import Collection, State
from tdt_app.engine.routing.exclusion import Members, exclusion
from tdt_app.engine.routing.feature_cache import FeatureCache, horizon_of, is_sampled, needs_lsa
from tdt_app.engine.routing.labels import TopicLabels, digest_of, teaching
from tdt_app.engine.routing.layout import Layout
from tdt_app.engine.routing.meta_model import Curve, MetaModel, curves, is_provisional, read_meta_model
from tdt_app.engine.routing.model import AutoModel, LanguageModel
from tdt_app.engine.routing.saved import Fitted, pack, unpack
from tdt_app.engine.routing.topic_model import TopicModel, held_out_probabilities
from tdt_app.engine.routing.training_set import TrainingSet
from tdt_app.engine.routing.unmoved import unmoved
from tdt_app.engine.routing.vectors import Floats
from tdt_app.engine.terms import LANGUAGES


class _Plan(NamedTuple):
    """What a model is to be made from."""

    collection: Collection
    by_topic: dict[int, TopicLabels]  # of the topics that have an example or keywords
    horizon: int
    with_lsa: bool
    ground: str  # names all that the model depends on, apart from the labels
    version: str


class AutoRouter:
    def __init__(self, meta: MetaModel | None = None) -> None:
        self._meta = meta or read_meta_model()
        self._edition = digest_of(*(array.tobytes() for network in self._meta for array in network.weights.values()))
        self._members: dict[int, Members] = {}
        self._fitted: Fitted | None = None
        self._cache: FeatureCache | None = None
        self._model: AutoModel | None = None
        self._made_from = ""  # the version of the model's plan
        self._last: _Plan  # of the last fit
        self._layouts = [Layout() for _ in LANGUAGES]

    def fit(self, collection: Collection, by_topic: Mapping[int, TopicLabels]) -> AutoModel:
        plan = self._plan(collection, by_topic)
        if self._model is None or self._made_from != plan.version:
            if not plan.by_topic:
                self.restore({})
            self._model = self._assemble(plan, self._learn(plan)) if plan.by_topic else _NO_MODEL
            self._made_from = plan.version
        self._last = plan
        return self._model

    def is_current(self, collection: Collection, by_topic: Mapping[int, TopicLabels]) -> bool:
        plan, fitted = self._plan(collection, by_topic), self._fitted
        if fitted is None:
            return not plan.by_topic
        learned = {topic: model.digest for topic, model in fitted.topics.items()}
        return fitted.ground == plan.ground and learned == {t: labels.digest for t, labels in plan.by_topic.items()}

    def prepare(self) -> None:
        """Fitting the most labelled topic fills the feature cache, and loads every compiled loop."""
        TopicModel.fit(
            *self._training(max(self._last.by_topic.values(), key=lambda labels: len(labels.rows))), self._meta
        )

    def doubts(self, topic: int) -> Floats:
        return held_out_probabilities(*self._training(self._last.by_topic[topic]), self._meta)

    def state(self) -> State:
        return {} if self._fitted is None else pack(self._fitted)

    def restore(self, state: State) -> None:
        self._fitted = unpack(state)
        self._cache, self._model, self._made_from, self._layouts = None, None, "", [Layout() for _ in LANGUAGES]

    def _plan(self, collection: Collection, by_topic: Mapping[int, TopicLabels]) -> _Plan:
        known = self._members
        self._members = {
            topic: known[topic] if topic in known and known[topic].digest == labels.digest else Members.of(labels)
            for topic, labels in by_topic.items()
        }
        taught, horizon = teaching(by_topic), horizon_of(len(collection))
        with_lsa = needs_lsa(horizon, taught.values())
        ground = f"{self._edition} {horizon} {with_lsa} {np.count_nonzero(is_sampled(collection.revised, horizon))}"
        said = " ".join(f"{topic} {labels.digest}" for topic, labels in taught.items())
        return _Plan(collection, taught, horizon, with_lsa, ground, digest_of(ground, said) if taught else "")

    def _features(self, plan: _Plan) -> FeatureCache:
        if self._cache is None:
            vectorisers = self._fitted.vectorisers if self._fitted else ()
            self._cache = FeatureCache(plan.collection, plan.horizon, plan.with_lsa, vectorisers)
        self._cache.make_room()
        return self._cache

    def _training(self, labels: TopicLabels) -> tuple[FeatureCache, TrainingSet]:
        """For a topic of the last fit."""
        cache = self._features(self._last)
        return cache, TrainingSet.gather(cache, self._last.collection, labels)

    def _learn(self, plan: _Plan) -> Fitted:
        """Bring the topics' models up to date, leaving alone those whose labels are unchanged."""
        if self._fitted is None or self._fitted.ground != plan.ground:
            self.restore({})
            self._fitted = Fitted(plan.ground, [own.vectoriser for own in self._features(plan).languages], {})
        fitted = self._fitted
        if self._model is not None:
            for topic in unmoved(fitted.topics, self._model, plan.collection, self._last.by_topic, plan.by_topic):
                fitted.topics[topic] = replace(fitted.topics[topic], digest=plan.by_topic[topic].digest)
        fitted.topics = {
            topic: model
            for topic, model in fitted.topics.items()
            if topic in plan.by_topic and model.digest == plan.by_topic[topic].digest
        }
        due = [topic for topic in plan.by_topic if topic not in fitted.topics]
        while due:
            done = self._fit_some(self._features(plan), plan.collection, [plan.by_topic[t] for t in due])
            fitted.topics.update(zip(due, done, strict=False))
            due = due[len(done) :]
        return fitted

    def _fit_some(self, cache: FeatureCache, collection: Collection, due: list[TopicLabels]) -> list[TopicModel]:
        """The first of these topics, as many as the cache has room for at once."""
        trainings: list[TrainingSet] = []
        for labels in due:
            trainings.append(TrainingSet.gather(cache, collection, labels))
            if cache.is_full:
                break
        return parallel_map(lambda training: TopicModel.fit(cache, training, self._meta), trainings)

    def _assemble(self, plan: _Plan, fitted: Fitted) -> AutoModel:
        topics = {topic: fitted.topics[topic] for topic in plan.by_topic}
        members = [self._members[topic] for topic in topics]
        company = exclusion(members)
        own = np.array([[score.features for score in model.languages] for model in topics.values()])
        shape, thresholds = curves(
            self._meta.calibration, np.dstack([own, np.stack([company.features] * len(LANGUAGES), 1)])
        )
        languages = []
        for language, (vectoriser, layout) in enumerate(zip(fitted.vectorisers, self._layouts, strict=True)):
            scores = [model.languages[language] for model in topics.values()]
            model = LanguageModel(
                vectoriser=vectoriser,
                blocks=layout.blocks({topic: score.weights for topic, score in zip(topics, scores, strict=True)}),
                dense_weights=np.stack([score.dense_weights for score in scores], 1),
                intercepts=np.array([score.intercept for score in scores]),
                bends=np.array([score.bend for score in scores]),
                curve=Curve(*(part[:, language].astype(np.float32) for part in shape)),
            )
            languages.append(model)
        examples = np.array([len(topic.rows) for topic in members])
        verdicts = np.array([len(labels.rows) for labels in plan.by_topic.values()])
        centre = fitted.vectorisers[0].embedding_centre  # another sentence model gives another
        return AutoModel(
            topics=np.array(list(topics), np.int64),
            thresholds=thresholds.astype(np.float32),
            provisional=is_provisional(examples, verdicts),
            version=digest_of(plan.version, centre.tobytes(), *(model.origin for model in topics.values())),
            languages=tuple(languages),
            exclusive=company.exclusive,
            separate=company.separate,
        )


_NONE, _NO_PAIRS = np.zeros(0, np.float32), np.zeros((0, 0), np.float32)
_NO_MODEL = AutoModel(_NONE.astype(np.int64), _NONE, _NONE.astype(bool), "", (), _NO_PAIRS, _NO_PAIRS)
